#include "stimforge/manipulations/art/support/sheet.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/resample.hpp"

namespace stimforge::art {
namespace {

constexpr int usual_side = 512;
constexpr double affordable_side = 2048;
constexpr double longest_side = 16'384;
/// Finer marks would average out to a plain gray, and cost a small image as much as a large one.
constexpr double most_zoom = 4;

cv::Mat scaled(const cv::Mat& image, double zoom, cv::Size size, Filter filter) {
  if (zoom == 1) return to_float(image);
  return resample(image, {0, 0, size.width / zoom, size.height / zoom}, size, filter);
}

}  // namespace

double working_zoom(Scene& scene, const Length& length, const Length& usual) {
  const double wanted = usual.in_pixels({0, usual_side}) / scene.in_pixels(length);
  const double longer = std::max(scene.image.rows, scene.image.cols);
  const double finest = std::max(
      1.0, std::min({most_zoom, affordable_side / std::sqrt(scene.image.total()), longest_side / longer}));
  if (wanted > finest) scene.flags.insert("style_coarsened");
  const double zoom = std::clamp(wanted, 1 / longer, finest);
  return std::abs(zoom - 1) < 1e-6 ? 1 : zoom;
}

Sheet::Sheet(const cv::Rect& bounds, double zoom)
    : bounds_(bounds),
      zoom_(zoom),
      working_size_(cvCeil(bounds.width * zoom - 1e-6), cvCeil(bounds.height * zoom - 1e-6)) {}

cv::Mat Sheet::to_working(const cv::Mat& part) const {
  return scaled(part, zoom_, working_size_, Filter::tent);
}

cv::Mat Sheet::to_canvas(const cv::Mat& working) const {
  return scaled(working, std::max(1 / zoom_, 1.0), canvas_size(), Filter::lanczos);
}

cv::Mat Sheet::to_image(const cv::Mat& canvas) const {
  return scaled(canvas, std::min(1 / zoom_, 1.0), bounds_.size(), Filter::tent);
}

void Sheet::set_mask(Scene& scene, const cv::Mat1f& cover) const {
  const cv::Mat mask = cv::Mat::zeros(scene.image.size(), CV_8UC1);
  to_image(cover * 255).convertTo(mask(bounds_), CV_8U);
  // The box stays on the chosen instance, should the mask hold others too.
  const cv::Rect near = padded(scene.box, cvCeil(outline_play / zoom_), mask.size());
  const cv::Rect drawn = near.empty() ? cv::Rect() : cv::boundingRect(mask(near));
  scene.box = drawn.empty() ? drawn : drawn + near.tl();
  scene.mask = mask;
}

}  // namespace stimforge::art
