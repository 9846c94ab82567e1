#include "stimforge/core/gaussian.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

using Lines = std::vector<const float*>;

/// Sums Groups x Lanes values in registers. With Paired, line k and the kth from the end share weight k, and
/// the middle one comes first.
template <int Groups, int Lanes, bool Paired>
[[gnu::always_inline]] inline void mix_block(const Lines& lines, const float* weights, int x,
                                             float* __restrict out) {
  const int taps = static_cast<int>(lines.size());
  std::array<float, std::size_t{Groups} * Lanes> sums;
  const auto each = [](auto action) __attribute__((always_inline)) {
#pragma GCC unroll 8
    for (int group = 0; group < Groups; ++group) {
#pragma omp simd
      for (int lane = 0; lane < Lanes; ++lane) action(group * Lanes + lane);
    }
  };
  const int first = Paired ? taps / 2 : 0;
  each([&, line = lines[first] + x, weight = weights[first]](int i) { sums[i] = weight * line[i]; });
  for (int tap = first + 1; tap < taps; ++tap) {
    const float* line = lines[tap] + x;
    const float* partner = lines[taps - 1 - tap] + x;
    const float weight = weights[tap];
    each([&](int i) { sums[i] += weight * (Paired ? line[i] + partner[i] : line[i]); });
  }
  each([&](int i) { out[x + i] = sums[i]; });
}

template <bool Paired>
[[gnu::always_inline]] inline void mix_blocks(const Lines& lines, const float* weights, int width,
                                              float* out) {
  constexpr int groups = 7;
  constexpr int lanes = 16;
  int x = 0;
  for (; x + groups * lanes <= width; x += groups * lanes)
    mix_block<groups, lanes, Paired>(lines, weights, x, out);
  for (; x < width && width >= 2 * lanes; x += 2 * lanes)
    mix_block<2, lanes, Paired>(lines, weights, std::min(x, width - 2 * lanes), out);
  for (; x < width; ++x) mix_block<1, 1, Paired>(lines, weights, x, out);
}

STIMFORGE_VECTORISED void mix(const Lines& lines, const float* weights, int width, float* out) {
  mix_blocks<false>(lines, weights, width, out);
}

STIMFORGE_VECTORISED void mix_symmetric(const Lines& lines, const float* weights, int width, float* out) {
  mix_blocks<true>(lines, weights, width, out);
}

int mirrored(int line, int count) { return cv::borderInterpolate(line, count, cv::BORDER_REFLECT); }

cv::Mat1f kernel_of(double sigma) {
  return cv::getGaussianKernel(2 * gaussian_radius(sigma) + 1, sigma, CV_32F);
}

/// Sums in the order of OpenCV's sepFilter2D, and so to the same bits.
cv::Mat narrow_blur(const cv::Mat& image, double sigma) {
  const cv::Mat1f kernel = kernel_of(sigma);
  const int taps = kernel.rows;
  const int radius = taps / 2;
  const int channels = image.channels();
  const int width = image.cols * channels;
  std::vector<float> row(width + 2 * radius * channels);
  Lines shifts(taps);
  for (int tap = 0; tap < taps; ++tap) shifts[tap] = &row[tap * channels];

  cv::Mat1f recent(taps, static_cast<int>(cv::alignSize(width, 16)));
  cv::Mat result(image.size(), image.type());
  Lines lines(taps);
  for (int y = 0, filtered = 0; y < image.rows; ++y) {
    for (; filtered < std::min(y + radius + 1, image.rows); ++filtered) {
      const auto* source = image.ptr<float>(filtered);
      std::copy_n(source, width, &row[radius * channels]);
      for (int step = 0; step < radius; ++step) {
        for (const int x : {-1 - step, image.cols + step}) {
          const int shown = mirrored(x, image.cols);
          for (int c = 0; c < channels; ++c) row[(x + radius) * channels + c] = source[shown * channels + c];
        }
      }
      mix(shifts, kernel[0], width, recent[filtered % taps]);
    }
    for (int tap = 0; tap < taps; ++tap) lines[tap] = recent[mirrored(y + tap - radius, image.rows) % taps];
    mix_symmetric(lines, kernel[0], width, result.ptr<float>(y));
  }
  return result;
}

/// A vertical Gaussian as two of half its variance. Between them only every few rows need be kept; the error
/// is under a hundredth of a gray level.
class WideBlur {
 public:
  explicit WideBlur(double sigma)
      : kernel_(kernel_of(sigma / std::numbers::sqrt2)),
        radius_(kernel_.rows / 2),
        stride_(static_cast<int>(sigma / 1.5)) {}

  /// Row j of the result lies at row j * stride - radius.
  [[nodiscard]] cv::Mat reduced(const cv::Mat& image) const {
    cv::Mat result((image.rows - 1 + 2 * radius_) / stride_ + 1, image.cols, image.type());
    Lines lines(kernel_.rows);
    for (int y = 0; y < result.rows; ++y) {
      for (int tap = 0; tap < kernel_.rows; ++tap)
        lines[tap] = image.ptr<float>(mirrored(y * stride_ - 2 * radius_ + tap, image.rows));
      add_up(lines, image.cols * image.channels(), result.ptr<float>(y));
    }
    return result;
  }

  [[nodiscard]] cv::Mat restored(const cv::Mat& reduced, int rows) const {
    cv::Mat result(rows, reduced.cols, reduced.type());
    Lines lines;
    std::vector<float> weights;
    for (int y = 0; y < rows; ++y) {
      lines.clear();
      weights.clear();
      for (int line = (y + stride_ - 1) / stride_; line * stride_ <= y + 2 * radius_; ++line) {
        lines.push_back(reduced.ptr<float>(line));
        weights.push_back(kernel_(line * stride_ - y));
      }
      const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
      for (float& weight : weights) weight /= sum;
      mix(lines, weights.data(), reduced.cols * reduced.channels(), result.ptr<float>(y));
    }
    return result;
  }

 private:
  /// A few lines at a time, since reading hundreds side by side defeats the cache.
  void add_up(const Lines& lines, int width, float* out) const {
    constexpr std::size_t most = 12;
    std::vector<float> sum(width);
    std::vector<float> next(width);
    for (std::size_t first = 0; first < lines.size(); first += most) {
      Lines some = {sum.data()};
      std::vector<float> weights = {1};
      for (std::size_t tap = first; tap < std::min(first + most, lines.size()); ++tap) {
        some.push_back(lines[tap]);
        weights.push_back(kernel_(static_cast<int>(tap)));
      }
      mix(some, weights.data(), width, first + most < lines.size() ? next.data() : out);
      sum.swap(next);
    }
  }

  cv::Mat1f kernel_;
  int radius_;
  int stride_;
};

}  // namespace

int gaussian_radius(double sigma) { return static_cast<int>(std::ceil(4 * sigma)); }

cv::Mat gaussian_blur(const cv::Mat& image, double sigma) {
  CV_Assert(image.depth() == CV_32F && sigma > 0);
  if (sigma <= 4) return narrow_blur(image, sigma);
  const WideBlur blur(sigma);
  const cv::Mat columns = blur.reduced(image).t();
  return blur.restored(blur.restored(blur.reduced(columns), image.cols).t(), image.rows);
}

}  // namespace stimforge
