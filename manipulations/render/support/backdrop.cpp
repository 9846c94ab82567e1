#include "stimforge/manipulations/render/support/backdrop.hpp"

#include <algorithm>
#include <span>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/resample.hpp"
#include "stimforge/manipulations/render/support/placement.hpp"
#include "stimforge/render/panorama.hpp"

namespace stimforge {
namespace {

/// Some COCO photos happen to be 2:1, but none is wider than this.
constexpr int widest_coco_photo = 640;

bool is_panorama(const cv::Mat& donor) {
  return donor.cols == 2 * donor.rows && donor.cols > widest_coco_photo;
}

void record_view(Scene& scene, const char* kind, double x, double y, double width) {
  scene.drawn["background"] = kind;
  record(scene, "view_x", x);
  record(scene, "view_y", y);
  record(scene, "view_width", width);
}

cv::Mat draw_from_panorama(Scene& scene, const cv::Mat& panorama, Random& random) {
  const cv::Size size = scene.image.size();
  PanoramaView view{random.uniform(-180, 180), random.uniform(-10, 10), random.uniform(60, 80)};
  // That field is the longer side's.
  const double narrowing = std::min(size.aspectRatio(), 1.0);
  view.field = 2 * std::atan(std::tan(to_radians(view.field) / 2) * narrowing) / to_radians(1);
  record_view(scene, "panorama", view.azimuth, view.elevation, view.field);
  return view_panorama(panorama, view, size);
}

cv::Mat draw_from_photo(Scene& scene, const cv::Mat& photo, Random& random) {
  const cv::Size2d size = scene.image.size();
  const cv::Size2d window =
      size * (std::min(photo.cols / size.width, photo.rows / size.height) * random.uniform(0.8, 1));
  const cv::Point2d corner{random.uniform(0, photo.cols - window.width),
                           random.uniform(0, photo.rows - window.height)};
  record_view(scene, "photo", corner.x + window.width / 2, corner.y + window.height / 2, window.width);
  return resample(photo, {corner, window}, scene.image.size());
}

/// Multiplies the darkest values by `gain` and the lighter ones by less, then squeezes all above `darkest`.
cv::Mat toned(const cv::Mat& image, float gain, float darkest) {
  cv::Mat result = image.clone();
  for (float& value : std::span(result.ptr<float>(), result.total() * result.channels())) {
    value = darkest + (255 - darkest) * gain * value / (255 + (gain - 1) * value);
  }
  return result;
}

}  // namespace

void draw_backdrop(Scene& scene, const cv::Mat& donor, Background kind, Random& random) {
  const cv::Mat source = with_channels(donor, std::min(donor.channels(), scene.image.channels()));
  const bool as_panorama =
      kind == Background::panorama || (kind == Background::automatic && is_panorama(donor));
  const cv::Mat view =
      as_panorama ? draw_from_panorama(scene, source, random) : draw_from_photo(scene, source, random);
  scene.ground = with_channels(view, scene.image.channels());
}

cv::Mat lightened(const cv::Mat& image, double darkest, double least_mean) {
  constexpr float most_gain = 16;
  cv::Mat sample;
  cv::resize(image, sample, {48, 48}, 0, 0, cv::INTER_NEAREST);
  float gain = 1;
  while (gain < most_gain && cv::mean(with_channels(toned(sample, gain, darkest), 1))[0] < least_mean)
    gain *= 1.05F;
  return gain == 1 && darkest == 0 ? image : toned(image, gain, darkest);
}

}  // namespace stimforge
