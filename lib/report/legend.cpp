#include "stimforge/report/legend.hpp"

#include <algorithm>
#include <set>

namespace stimforge::analysis {
namespace {

/// A series with nothing to show is left out, but a mark without any place is there for its key.
bool has_key(const Series& series) {
  const bool across = series.style == Style::level || series.style == Style::dashed_level;
  return std::ranges::any_of(series.marks, [&](const Mark& mark) {
    return across ? defined(mark.x) || defined(mark.y) : defined(mark.x) == defined(mark.y);
  });
}

void draw_key(Canvas& canvas, Spot at, const Series& series) {
  const std::string paint = paint_of(series.style, series.color);
  switch (series.style) {
    case Style::dots:
    case Style::rings:
    case Style::cloud:
      return canvas.circle({at.x + 7, at.y}, series.marks.size() == 1 ? series.marks[0].radius : 2.4, paint);
    case Style::bars:
    case Style::hollow_bars:
    case Style::ribbon:
      return canvas.box({at.x + 2, at.y - 2.5}, {at.x + 10, at.y + 2.5}, paint);
    default:
      canvas.line({{at.x - 1, at.y}, {at.x + 10, at.y}}, paint);
  }
}

}  // namespace

double draw_legend(Canvas& canvas, const Figure& figure, Spot size) {
  constexpr double key_width = 13;
  constexpr double row_height = 10;
  std::set<std::string> listed;
  Spot at{0, size.y};
  for (const Panel& panel : figure.panels) {
    for (const Series& series : panel.series) {
      if (!series.in_legend || !has_key(series) || !listed.insert(series.name).second) continue;
      const std::string name = shorten_text(series.name, size.x - key_width);
      if (at.x > 0 && at.x + key_width + text_width(name) > size.x) at = {0, at.y + row_height};
      draw_key(canvas, at, series);
      canvas.text({at.x + key_width, at.y}, name);
      at.x += key_width + text_width(name) + 9;
    }
  }
  return listed.empty() ? 0 : at.y + row_height - size.y;
}

}  // namespace stimforge::analysis
