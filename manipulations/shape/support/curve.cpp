#include "stimforge/manipulations/shape/support/curve.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/core.hpp>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

template <typename Pixel>
[[gnu::always_inline]] inline void cover_pixels(const Segment segment, float ink, cv::Mat_<Pixel>& canvas) {
  const auto saturate = [](float value) { return std::min(std::max(value, 0.0F), 1.0F); };
  const auto [from, to, from_width, to_width] = segment;
  const float reach = std::max(from_width, to_width) / 2 + 0.5F;
  const int left = std::max(cvCeil(std::min(from.x, to.x) - reach), 0);
  const int right = std::min(cvFloor(std::max(from.x, to.x) + reach), canvas.cols - 1);
  const int top = std::max(cvCeil(std::min(from.y, to.y) - reach), 0);
  const int bottom = std::min(cvFloor(std::max(from.y, to.y) + reach), canvas.rows - 1);
  const cv::Point2f run = to - from;
  const cv::Point2f per_length = run / std::max(run.dot(run), 1e-6F);
  for (int y = top; y <= bottom; ++y) {
    Pixel* row = canvas[y];
    const float dy = static_cast<float>(y) - from.y;
    for (int x = left; x <= right; ++x) {
      const float dx = static_cast<float>(x) - from.x;
      const float along = saturate(dx * per_length.x + dy * per_length.y);
      const float off_x = dx - run.x * along;
      const float off_y = dy - run.y * along;
      const float width = from_width + (to_width - from_width) * along;
      const float level =
          ink * std::min(saturate(width / 2 + 0.5F - std::sqrt(off_x * off_x + off_y * off_y)), width);
      row[x] = std::max(row[x], static_cast<Pixel>(std::is_integral_v<Pixel> ? std::rint(level) : level));
    }
  }
}

STIMFORGE_VECTORISED void cover_bytes(const Segment& segment, cv::Mat1b& canvas) {
  cover_pixels(segment, 255, canvas);
}

STIMFORGE_VECTORISED void cover_floats(const Segment& segment, float ink, cv::Mat1f& canvas) {
  cover_pixels(segment, ink, canvas);
}

}  // namespace

void draw_segment(const Segment& segment, float ink, cv::Mat1f& canvas) {
  cover_floats(segment, ink, canvas);
}

cv::Mat stroke(const std::vector<Curve>& curves, double width, cv::Size size) {
  const auto drawn = static_cast<float>(std::clamp<double>(width, 1, 4 * (size.width + size.height)));
  // Each segment costs the square of the width, so a wide stroke passes over points too close to bend it.
  const float spacing = std::min((drawn / 2 + 0.5F) / 8, 2.0F);
  cv::Mat1b coverage = cv::Mat1b::zeros(size);
  for (const Curve& curve : curves) {
    cv::Point2f from = curve.front();
    for (const cv::Point2f& to : curve) {
      if (&to != &curve.back() && cv::norm(to - from) < spacing) continue;
      cover_bytes({from, to, drawn, drawn}, coverage);
      from = to;
    }
  }
  return coverage;
}

}  // namespace stimforge
