#pragma once

#include <opencv2/core/types.hpp>

#include "stimforge/core/angles.hpp"
#include "stimforge/render/mesh.hpp"

namespace stimforge {

/// Turns by `yaw`, then `pitch`, then `roll`, in degrees about the axes of a viewer on +Z. Positive angles
/// move the front to the viewer's right, move it down, and turn the picture anticlockwise.
cv::Matx33f rotation_of(double yaw, double pitch, double roll);

/// A pinhole camera. Pixel (i, j) covers i..i+1 and j..j+1.
struct Camera {
  cv::Size size;
  cv::Vec3f position = {};
  cv::Vec3f right = {1, 0, 0};
  cv::Vec3f down = {0, -1, 0};
  cv::Vec3f forward = {0, 0, -1};
  /// In pixels.
  float focal_length = 1;
  /// The pixel that `forward` points at. Moving it shifts the picture and leaves its perspective alone.
  cv::Point2f centre = {};

  /// A point at t times this from `position` has depth t.
  [[nodiscard]] cv::Vec3f ray(float x, float y) const {
    return forward + right * ((x - centre.x) / focal_length) + down * ((y - centre.y) / focal_length);
  }

  [[nodiscard]] cv::Point2f project(const cv::Vec3f& point) const {
    const cv::Vec3f offset = point - position;
    return centre + cv::Point2f(offset.dot(right), offset.dot(down)) * (focal_length / offset.dot(forward));
  }
};

/// Looks at the origin from `distance` away on the +Z side, turned about it as rotation_of() turns.
Camera camera_facing_origin(cv::Size size, float distance, const cv::Matx33f& turn = cv::Matx33f::eye());

/// The box around the picture of a mesh that lies wholly before the camera.
cv::Rect2f projected_box(const Mesh& mesh, const Camera& camera);

}  // namespace stimforge
