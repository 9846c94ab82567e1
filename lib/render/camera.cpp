#include "stimforge/render/camera.hpp"

#include <algorithm>
#include <cmath>

namespace stimforge {
namespace {

cv::Matx33f turn_about(int axis, double degrees) {
  const int from = (axis + 1) % 3;
  const int to = (axis + 2) % 3;
  cv::Matx33f turn = cv::Matx33f::eye();
  turn(from, from) = turn(to, to) = std::cos(to_radians(degrees));
  turn(to, from) = std::sin(to_radians(degrees));
  turn(from, to) = -turn(to, from);
  return turn;
}

}  // namespace

cv::Matx33f rotation_of(double yaw, double pitch, double roll) {
  return turn_about(2, roll) * turn_about(0, pitch) * turn_about(1, yaw);
}

Camera camera_facing_origin(cv::Size size, float distance, const cv::Matx33f& turn) {
  Camera camera{size};
  for (cv::Vec3f* axis : {&camera.right, &camera.down, &camera.forward}) *axis = turn * *axis;
  camera.position = camera.forward * -distance;
  camera.centre = cv::Point2f(size.width, size.height) / 2;
  return camera;
}

cv::Rect2f projected_box(const Mesh& mesh, const Camera& camera) {
  cv::Point2f low = camera.project(mesh.vertices.at(0).position);
  cv::Point2f high = low;
  for (const Vertex& vertex : mesh.vertices) {
    const cv::Point2f point = camera.project(vertex.position);
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  return {low, high};
}

}  // namespace stimforge
