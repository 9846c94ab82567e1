#include "stimforge/report/point_notes.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "stimforge/report/colors.hpp"

namespace stimforge::analysis {
namespace {

const Lettering small{.size = 6};
constexpr double note_leading = 6.6;

struct Box {
  Spot corner;
  Spot size;

  [[nodiscard]] bool touches(const Box& other) const {
    return corner.x < other.corner.x + other.size.x + 1 && other.corner.x < corner.x + size.x + 1 &&
           corner.y < other.corner.y + other.size.y && other.corner.y < corner.y + size.y;
  }
};

std::optional<Box> free_place(const NotedPoint& point, Spot size, Spot area, const std::vector<Box>& taken) {
  const double inwards = point.centre.x > area.x / 2 ? -1 : 1;
  for (int step = 0; step * note_leading < 2 * area.y; ++step) {
    const double rise =
        (step + 1) / 2 * (step % 2 == 0 ? -note_leading : note_leading);  // NOLINT(bugprone-integer-division)
    for (const double side : {inwards, -inwards}) {
      const double left = point.centre.x + side * (point.radius + 2) - (side < 0 ? size.x : 0);
      const Box box{{std::max(1.0, std::min(left, area.x + 2 - size.x)), point.centre.y - rise - size.y / 2},
                    size};
      if (box.corner.y >= -4 && box.corner.y + size.y <= area.y &&
          std::ranges::none_of(taken, [&](const Box& other) { return box.touches(other); }))
        return box;
    }
  }
  return std::nullopt;
}

}  // namespace

void draw_point_notes(Canvas& canvas, const std::vector<NotedPoint>& points, Spot size) {
  std::vector<Box> taken;
  taken.reserve(2 * points.size());
  for (const auto& [centre, radius, note] : points)
    taken.push_back({{centre.x - radius, centre.y - radius}, {2 * radius, 2 * radius}});
  for (const NotedPoint& point : points) {
    const std::vector<std::string> lines = wrap_text(point.note, 0.7 * size.x, small);
    const auto box = free_place(point, {widest_line(lines, small), lines.size() * note_leading}, size, taken);
    if (!box) continue;
    taken.push_back(*box);
    const Spot nearest{std::clamp(point.centre.x, box->corner.x, box->corner.x + box->size.x),
                       std::clamp(point.centre.y, box->corner.y, box->corner.y + box->size.y)};
    if (std::hypot(nearest.x - point.centre.x, nearest.y - point.centre.y) > point.radius + 4)
      canvas.line({point.centre, nearest}, stroke(colors::gray, 0.3));
    for (std::size_t i = 0; i < lines.size(); ++i)
      canvas.text({box->corner.x, box->corner.y + (i + 0.5) * note_leading}, lines[i], small);
  }
}

}  // namespace stimforge::analysis
