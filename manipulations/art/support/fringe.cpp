#include "stimforge/manipulations/art/support/fringe.hpp"

#include <array>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/manipulations/art/support/distance.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/quantile.hpp"

namespace stimforge::art {
namespace {

/// The outline may move in by up to one less than this, in working pixels.
constexpr int depths = 14;
using ByDepth = std::array<float, depths>;

/// How much more common each colour is in the shape's rim than in its core.
class RimColors {
 public:
  RimColors(const cv::Mat1b& shape, const cv::Mat3f& colors) {
    const cv::Mat1f depth = distance_to_zero(shape);
    const float core_depth = std::clamp(quantile(depth, shape, 0.5), 3.0F, 13.0F);
    for (int y = 0; y < shape.rows; ++y) {
      for (int x = y % 2; x < shape.cols; x += 2) {
        if (depth(y, x) >= core_depth) {
          core_.add(colors(y, x));
        } else if (depth(y, x) > 0 && depth(y, x) <= 3) {
          rim_.add(colors(y, x));
        }
      }
    }
  }

  /// From 0, for the core's colours, to 1.
  [[nodiscard]] float foreignness(const cv::Vec3f& color) const {
    const float in_rim = rim_.share(color);
    return in_rim / (in_rim + 2 * core_.share(color) + 1e-4F);
  }

 private:
  struct Histogram {
    static constexpr int levels = 12;
    std::vector<float> counts = std::vector<float>(std::size_t{levels} * levels * levels);
    float total = 1;

    /// Lightness and two opponent axes, on which a pale green already differs from gray.
    static int bin(const cv::Vec3f& color) {
      const auto level = [](float value) { return static_cast<int>(saturate(value) * (levels - 0.01F)); };
      const float light = level((color[0] + color[1] + color[2]) / 765);
      const float red = level(0.54F + (color[0] - color[1]) / 200);
      return (light * levels + red) * levels + level(0.54F + (color[1] - color[2]) / 200);
    }
    void add(const cv::Vec3f& color) {
      ++counts[bin(color)];
      ++total;
    }
    [[nodiscard]] float share(const cv::Vec3f& color) const { return counts[bin(color)] / total; }
  };
  Histogram core_;
  Histogram rim_;
};

/// The merit of moving one point of the outline to each depth, up to `room`.
ByDepth merits_at(cv::Point2f point, cv::Point2f inward, float room, const cv::Mat1b& shape,
                  const cv::Mat3f& colors, const RimColors& rim) {
  // A thin part gives up at most a fifth of its thickness on each side.
  int thickness = 2;
  while (thickness < 5 * depths && nearest(shape, point + inward * thickness) != 0) ++thickness;
  const float deepest = std::min(thickness / 5.0F, room);
  std::array<cv::Vec3f, depths + 1> profile;
  for (int depth = 0; depth <= depths; ++depth) profile[depth] = sample(colors, point + inward * depth);

  ByDepth merits{};
  merits[0] = 0.25F;
  float trimmed = 0;
  for (int depth = 1; depth < depths; ++depth) {
    trimmed += 0.4F * (rim.foreignness(profile[depth - 1]) - 0.5F);
    const auto step = static_cast<float>(cv::norm(profile[depth + 1] - profile[depth - 1]));
    // Rare colours count only as far as an edge bears them out: tyres and hair are rare too.
    const float edge = step / (step + 50);
    const float evidence = edge + std::min(trimmed, 0.4F * edge + 0.1F) - 0.022F * depth;
    merits[depth] = depth > deepest ? -10 : evidence;
  }
  return merits;
}

/// Where the outline bulges, as round an ear or a wheel, it moves little, so that the bulge stays.
float room_at(const Curve& loop, int index) {
  constexpr int reach = 10;
  const auto point = [&](int i) { return loop[within(i, static_cast<int>(loop.size()), Ends::closed)]; };
  const float bulge =
      ((point(index - reach) + point(index + reach)) / 2 - loop[index]).dot(inward_at(loop, index));
  return depths - (depths - 2.5F) * ramp(bulge, 6, 12);
}

/// The depths of most merit that change gently along the loop (Viterbi).
std::vector<float> best_depths(const std::vector<ByDepth>& merits) {
  constexpr int overlap = 20;
  constexpr float step_cost = 0.35F;
  const int count = static_cast<int>(merits.size());
  std::vector<ByDepth> totals(count + 2 * overlap, ByDepth{});
  const auto best_before = [&](int i, int depth) {
    int best = depth;
    for (const int other : {std::max(depth - 1, 0), std::min(depth + 1, depths - 1)}) {
      if (totals[i - 1][other] - step_cost > totals[i - 1][best] - (best == depth ? 0 : step_cost))
        best = other;
    }
    return best;
  };
  for (int i = 1; i < std::ssize(totals); ++i) {
    for (int depth = 0; depth < depths; ++depth) {
      const int before = best_before(i, depth);
      totals[i][depth] = totals[i - 1][before] - (before == depth ? 0 : step_cost) +
                         merits[within(i - overlap, count, Ends::closed)][depth];
    }
  }
  std::vector<float> path(count);
  auto depth = static_cast<int>(std::ranges::max_element(totals.back()) - totals.back().begin());
  for (int i = count + 2 * overlap - 1; i >= overlap; --i) {
    if (i - overlap < count) path[i - overlap] = depth;
    depth = best_before(i, depth);
  }
  return path;
}

}  // namespace

Outline without_fringe(Outline outline, const cv::Mat1b& shape, const cv::Mat3f& colors) {
  const RimColors rim(shape, colors);
  for (Curve& loop : outline) {
    const Curve gentle = smoothed(loop, 2, Ends::closed);
    std::vector<ByDepth> merits;
    merits.reserve(loop.size());
    for (int i = 0; i < std::ssize(loop); ++i) {
      merits.push_back(merits_at(loop[i], inward_at(gentle, i), room_at(gentle, i), shape, colors, rim));
    }
    const std::vector<float> path = smoothed(best_depths(merits), 2, Ends::closed);
    for (int i = 0; i < std::ssize(loop); ++i) loop[i] += inward_at(gentle, i) * path[i];
    loop = evenly_spaced(loop, outline_spacing);
  }
  return outline;
}

}  // namespace stimforge::art
