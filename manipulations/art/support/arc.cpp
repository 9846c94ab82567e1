#include "stimforge/manipulations/art/support/arc.hpp"

#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {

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

ArcSpans::Band::Band(cv::Point2f middle, cv::Point2f normal, float reach) {
  // A level band limits the rows alone.
  const bool is_level = std::abs(normal.x) < 0.01F;
  shift = is_level ? 0 : -normal.y / normal.x;
  centre = middle.x - shift * middle.y;
  half_width = is_level ? 1e6F : reach / std::abs(normal.x);
}

ArcSpans::ArcSpans(const Arc& arc, float reach, cv::Size size)
    : along_(arc.middle, arc.axis, arc.half_length),
      across_(arc.middle + perpendicular(arc.axis) * (arc.sag / 2), perpendicular(arc.axis),
              reach + std::abs(arc.sag) / 2),
      columns_(size.width) {
  const float centre = arc.middle.y + arc.axis.x * arc.sag / 2;
  const float extent =
      std::abs(arc.axis.y) * arc.half_length + std::abs(arc.axis.x) * (reach + std::abs(arc.sag) / 2);
  rows_ = {cvCeil(std::clamp<float>(centre - extent, 0, size.height)),
           cvCeil(std::clamp<float>(centre + extent, 0, size.height))};
}

}  // namespace stimforge::art
