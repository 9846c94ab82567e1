#include "stimforge/manipulations/art/support/arc.hpp"

namespace stimforge::art {
namespace {

constexpr int vector_width = 8;

cv::Range pixels_between(float low, float high, int count) {
  const int start = cvCeil(std::clamp<float>(low, 0, count));
  return {start, std::max(start, cvFloor(std::clamp<float>(high, -1, count - 1)) + 1)};
}

}  // namespace

Arc Arc::through(cv::Point2f from, cv::Point2f between, cv::Point2f to, cv::Point2f fallback_axis) {
  const float half_length = length_of(to - from) / 2;
  if (half_length < 0.5F) return {between, fallback_axis, 0.5F, 0};
  const cv::Point2f axis = unit(to - from);
  const cv::Point2f centre = (from + to) / 2;
  const float along = (between - centre).dot(axis) / half_length;
  const float rise = (between - centre).dot(perpendicular(axis)) / std::max(1 - along * along, 0.3F);
  const float sag = std::clamp(-rise, -0.35F * half_length, 0.35F * half_length);
  return {centre - perpendicular(axis) * sag, axis, half_length, sag};
}

cv::Range Arc::rows(float reach, int row_count) const {
  const float centre = middle.y + axis.x * sag / 2;
  const float extent = std::abs(axis.y) * half_length + std::abs(axis.x) * (reach + std::abs(sag) / 2);
  return pixels_between(centre - extent, centre + extent, row_count);
}

cv::Range Arc::columns(int row, float reach, int column_count) const {
  // The row crosses two slabs, one along the axis and one across it.
  const float y = row - middle.y;
  const auto crossing = [](float slope, float offset, float half_width) {
    const float inverse = 1 / (std::abs(slope) < 1e-4F ? 1e-4F : slope);
    return std::pair(-offset * inverse - half_width * std::abs(inverse),
                     -offset * inverse + half_width * std::abs(inverse));
  };
  const auto along = crossing(axis.x, y * axis.y, half_length);
  const auto across = crossing(-axis.y, y * axis.x - sag / 2, reach + std::abs(sag) / 2);
  const cv::Range span = pixels_between(middle.x + std::max(along.first, across.first),
                                        middle.x + std::min(along.second, across.second), column_count);
  const int width = std::min((span.size() + vector_width - 1) / vector_width * vector_width, column_count);
  const int start = std::min(span.start, column_count - width);
  return {start, start + width};
}

}  // namespace stimforge::art
