#include "stimforge/render/footing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace stimforge {
namespace {

constexpr int columns = 64;
/// A foot is the lowest point within this many columns, and in this lowest share of the object's height.
constexpr int foot_reach = 2;
constexpr float foot_zone = 0.33F;
/// So is any part that is this near the floor and this level.
constexpr float sole_zone = 0.06F;
constexpr float sole_slope = 0.2F;
/// No part moves further from the camera than this many times its distance.
constexpr float longest_slide = 1.4F;
constexpr float nowhere = std::numeric_limits<float>::infinity();

struct Foot {
  float column;
  float slide;
};

float slide_at(const std::vector<Foot>& feet, float column) {
  const auto after = std::ranges::lower_bound(feet, column, {}, &Foot::column);
  if (after == feet.begin()) return after->slide;
  const Foot& before = after[-1];
  if (after == feet.end()) return before.slide;
  // Level around each foot, so that its whole width comes down.
  const float share =
      std::clamp(2 * (column - before.column) / (after->column - before.column) - 0.5F, 0.0F, 1.0F);
  return std::lerp(before.slide, after->slide, share);
}

}  // namespace

Mesh with_feet_down(Mesh mesh, const Camera& camera) {
  const Bounds bounds = bounds_of(mesh);
  const float floor = bounds.low[1];
  const cv::Rect2f box = projected_box(mesh, camera);
  const auto column_of = [&](const cv::Vec3f& point) {
    return std::clamp((camera.project(point).x - box.x) / box.width, 0.0F, 1.0F) * (columns - 1);
  };
  const auto slide_to_floor = [&](float height) {
    return height < camera.position[1] ? (camera.position[1] - floor) / (camera.position[1] - height)
                                       : nowhere;
  };

  std::vector<float> lowest(columns + 2 * foot_reach, nowhere);
  for (const Vertex& vertex : mesh.vertices) {
    float& height = lowest[cvRound(column_of(vertex.position)) + foot_reach];
    height = std::min(height, vertex.position[1]);
  }
  std::vector<Foot> feet;
  float mean_slide = 0;
  for (int column = 0; column < columns; ++column) {
    const auto nearby = std::span(lowest).subspan(column, 2 * foot_reach + 1);
    const float height = nearby[foot_reach];
    const float share_of_height = (height - floor) / bounds.sides()[1];
    const float rise = height - std::ranges::min(nearby);
    const bool is_sole =
        share_of_height < sole_zone && rise < sole_slope * foot_reach * bounds.sides()[0] / columns;
    if (!is_sole && (rise > 0 || share_of_height > foot_zone)) continue;
    mean_slide +=
        feet.emplace_back(Foot{static_cast<float>(column), std::min(slide_to_floor(height), longest_slide)})
            .slide;
  }
  mean_slide /= static_cast<float>(feet.size());

  for (Vertex& vertex : mesh.vertices) {
    cv::Vec3f& point = vertex.position;
    // The body stays in one piece above the middle of its feet.
    const float body = std::clamp((point[1] - floor) / bounds.sides()[1] / foot_zone - 1, 0.0F, 1.0F);
    const float slide = std::lerp(slide_at(feet, column_of(point)), mean_slide, body);
    point = camera.position + (point - camera.position) * std::min(slide, slide_to_floor(point[1]));
  }
  return mesh;
}

}  // namespace stimforge
