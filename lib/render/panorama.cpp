#include "stimforge/render/panorama.hpp"

#include <cmath>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/parallel.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/render/camera.hpp"

namespace stimforge {

cv::Mat view_panorama(const cv::Mat& panorama, const PanoramaView& view, cv::Size size) {
  constexpr float pi = std::numbers::pi_v<float>;
  Camera camera =
      camera_facing_origin(size, 0, rotation_of(-view.azimuth, 0, 0) * rotation_of(0, view.elevation, 0));
  camera.focal_length = size.width / (2 * std::tan(to_radians(view.field) / 2));

  // A panorama finer than the view would alias. The limit on its width is cv::remap's.
  const int width = std::clamp(cvCeil(2 * pi * camera.focal_length), 2, 32'000);
  cv::Mat source = panorama;
  if (panorama.cols > width) {
    cv::resize(panorama, source, {width, std::min(panorama.rows, width / 2)}, 0, 0, cv::INTER_AREA);
  }

  cv::Mat_<cv::Point2f> places(size);
  for_each_index(size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const cv::Vec3f ray = camera.ray(x + 0.5F, y + 0.5F);
      const float across = std::atan2(ray[0], -ray[2]) / (2 * pi) + 0.5F;
      const float down = std::acos(ray[1] / std::sqrt(ray.dot(ray))) / pi;
      places(y, x) = {across * source.cols - 0.5F, down * source.rows - 0.5F};
    }
  });
  cv::Mat seen;
  cv::remap(source, seen, places, cv::noArray(), cv::INTER_CUBIC, cv::BORDER_WRAP);
  return to_float(seen);
}

}  // namespace stimforge
