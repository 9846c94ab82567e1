#include "stimforge/manipulations/degradation/support/levels.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/core.hpp>

#include "stimforge/core/clip.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {
namespace {

STIMFORGE_VECTORISED void scale_row(const float* levels, int count, float gain, float offset,
                                    float* __restrict out) {
  for (int i = 0; i < count; ++i) out[i] = gain * levels[i] + offset;
}

/// Clips `count` levels to 0..255, and returns the sum of the squares of what was cut off.
STIMFORGE_VECTORISED float clip_levels(float* levels, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; ++i) {
    const float level = clipped(levels[i]);
    sum += (levels[i] - level) * (levels[i] - level);
    levels[i] = level;
  }
  return sum;
}

/// The rows of a result. Only readable pixels count as clipped, so that the gain owes nothing to the others.
class Rows {
 public:
  Rows(const RowSource& source, const cv::Rect& area, const RegionMasks& region, int channels)
      : source_(source),
        height_(area.height),
        length_(area.width * channels),
        readable_(region.readable.empty() ? cv::Mat()
                                          : with_channels(region.readable(area), channels).reshape(1)),
        values_(readable_.empty() ? 1.0 * length_ * height_ : std::max(cv::countNonZero(readable_), 1)) {}

  /// Returns how much was clipped.
  double write_clipped(float gain, cv::Mat& patch) const {
    double excess = 0;
    std::vector<float> counted;
    for (int y = 0; y < height_; ++y) {
      auto* row = patch.ptr<float>(y);
      source_(y, gain, row);
      if (readable_.empty()) {
        excess += clip_levels(row, length_);
        continue;
      }
      counted.assign(row, row + length_);
      blacken_unreadable(y, counted.data());
      excess += squared_overflow(counted.data(), length_);
      clip(row, length_);
    }
    return std::sqrt(excess / values_);
  }

  /// The largest gain, in thousandths, at which clipping is harmless.
  [[nodiscard]] std::optional<double> fitting_gain(double harmless) const {
    // Only levels that overflow at no gain or at full gain can do so in between.
    std::vector<float> bases;
    std::vector<float> signals;
    std::vector<float> none(length_);
    std::vector<float> full(length_);
    for (int y = 0; y < height_; ++y) {
      source_(y, 0, none.data());
      source_(y, 1, full.data());
      blacken_unreadable(y, none.data());
      blacken_unreadable(y, full.data());
      for (std::size_t i = 0; i < none.size(); ++i) {
        if (clipped(none[i]) == none[i] && clipped(full[i]) == full[i]) continue;
        bases.push_back(none[i]);
        signals.push_back(full[i] - none[i]);
      }
    }
    const double allowed = harmless * harmless * values_;
    const auto count = static_cast<int>(bases.size());
    std::vector<float> levels(count);
    const auto fits = [&](int thousandths) {
      add_scaled(bases.data(), signals.data(), count, static_cast<float>(thousandths) / 1000, levels.data());
      return squared_overflow(levels.data(), count) <= allowed;
    };
    int low = least_gain;
    if (!fits(low)) return std::nullopt;
    for (int high = 1000; high - low > 1;) {
      const int middle = (low + high) / 2;
      (fits(middle) ? low : high) = middle;
    }
    return low / 1000.0;
  }

 private:
  void blacken_unreadable(int y, float* __restrict row) const {
    if (readable_.empty()) return;
    const uchar* counted = readable_.ptr(y);
    for (int i = 0; i < length_; ++i) row[i] *= counted[i] != 0 ? 1.0F : 0.0F;
  }

  /// Below this, little of the picture would be left.
  static constexpr int least_gain = 250;

  const RowSource& source_;
  int height_;
  int length_;
  cv::Mat readable_;
  double values_;
};

}  // namespace

cv::Mat scaled(const cv::Mat& image, double gain, double offset) {
  cv::Mat result(image.size(), image.type());
  const int rows = image.isContinuous() ? 1 : image.rows;
  for (int y = 0; y < rows; ++y) {
    scale_row(image.ptr<float>(y), static_cast<int>(image.total()) * image.channels() / rows,
              static_cast<float>(gain), static_cast<float>(offset), result.ptr<float>(y));
  }
  return result;
}

bool accepts_clipping(double amount, Overflow overflow, Scene& scene, double harmless) {
  if (amount <= harmless) return true;
  if (overflow == Overflow::fail) {
    fail(
        "levels leave 0 to 255, and clipping would change the region by {:.1f} levels; lower the contrast "
        "first, or allow it with overflow=clip",
        amount);
  }
  if (overflow == Overflow::clip) scene.flags.insert("clipped");
  return overflow == Overflow::clip;
}

Scene with_rows_in_range(Scene scene, const cv::Rect& area, const RegionMasks& region, Overflow overflow,
                         const RowSource& source, double harmless) {
  const Rows rows(source, area, region, scene.image.channels());
  cv::Mat patch(area.size(), scene.image.type());
  if (!accepts_clipping(rows.write_clipped(1, patch), overflow, scene, harmless)) {
    const auto gain = rows.fitting_gain(harmless);
    if (!gain)
      fail(
          "levels leave 0 to 255 even at a quarter of the image's contrast; ask for less, bring the image "
          "nearer to gray first, or allow it with overflow=clip");
    rows.write_clipped(static_cast<float>(*gain), patch);
    std::string& recorded = scene.drawn[gain_column];
    recorded = fmt::format("{:.4g}", *gain * parse_number(recorded).value_or(1));
    scene.flags.insert("contrast_lowered");
  }
  scene.image = with_patch(scene.image, area, patch);
  return scene;
}

STIMFORGE_VECTORISED void add_scaled(const float* base, const float* signal, int count, float gain,
                                     float* out) {
#pragma omp simd
  for (int i = 0; i < count; ++i) out[i] = base[i] + gain * signal[i];
}

}  // namespace stimforge
