#include "stimforge/manipulations/art/support/outline.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {
namespace {

/// Smoothing shrinks a curve; adding back the smoothed loss undoes that (Tukey's twicing).
Curve smoothed_in_place(const Curve& loop, float sigma) {
  Curve once = smoothed(loop, sigma, Ends::closed);
  const Curve twice = smoothed(once, sigma, Ends::closed);
  for (std::size_t i = 0; i < once.size(); ++i) once[i] += once[i] - twice[i];
  return once;
}

}  // namespace

Outline trace_outline(const cv::Mat1b& shape) {
  constexpr int margin = 24;
  cv::Mat1b wider;
  cv::copyMakeBorder(shape, wider, margin, margin, margin, margin, cv::BORDER_REPLICATE);
  std::vector<std::vector<cv::Point>> borders;
  cv::findContours(wider, borders, cv::RETR_LIST, cv::CHAIN_APPROX_NONE, {-margin, -margin});
  Outline outline;
  for (const auto& border : borders) {
    const Curve steps(border.begin(), border.end());
    outline.push_back(evenly_spaced(smoothed(steps, 1, Ends::closed), outline_spacing));
  }
  return outline;
}

cv::Point2f inward_at(const Curve& loop, int index) { return -perpendicular(direction_at(loop, index, 2)); }

Curve rounded(Curve loop) {
  const int count = static_cast<int>(loop.size());
  // Each pass is wider than the last, and acts only on stretches that it would barely move.
  for (const float sigma : {1.2F, 2.5F, 5.0F, 9.0F, 15.0F}) {
    if (count < 10 * sigma) break;
    const Curve smooth = smoothed_in_place(loop, sigma);
    const float tolerance = 0.55F + 0.11F * sigma;
    std::vector<float> share(count, 1);
    for (int i = 0; i < count; ++i) {
      const float allowed = ramp(length_of(smooth[i] - loop[i]), 1.7F * tolerance, tolerance);
      for (int near = i - cvRound(sigma); allowed < 1 && near <= i + cvRound(sigma); ++near) {
        float& nearby = share[within(near, count, Ends::closed)];
        nearby = std::min(nearby, allowed);
      }
    }
    share = smoothed(share, sigma * 0.7F, Ends::closed);
    for (int i = 0; i < count; ++i) loop[i] += (smooth[i] - loop[i]) * share[i];
  }
  return loop;
}

cv::Mat1b filled(const Outline& outline, cv::Size size, float scale) {
  constexpr int fraction_bits = 4;
  const cv::Point2f half(0.5F, 0.5F);
  std::vector<std::vector<cv::Point>> polygons;
  for (const Curve& loop : outline) {
    auto& polygon = polygons.emplace_back();
    for (const cv::Point2f point : loop) {
      polygon.push_back(pixel_at(((point + half) * scale - half) * (1 << fraction_bits)));
    }
  }
  cv::Mat1b shape(size, 0);
  if (!polygons.empty()) cv::fillPoly(shape, polygons, 255, cv::LINE_8, fraction_bits);
  return shape;
}

}  // namespace stimforge::art
