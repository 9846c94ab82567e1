#include "stimforge/manipulations/art/support/pen.hpp"

namespace stimforge::art {

void draw_lines(const std::vector<PenLine>& lines, const Sheet& sheet, cv::Mat1f& ink) {
  for (const PenLine& line : lines) {
    for (std::size_t to = 0; to < line.points.size(); ++to) {
      const std::size_t from = to == 0 ? 0 : to - 1;
      draw_segment({sheet.on_canvas(line.points[from]), sheet.on_canvas(line.points[to]),
                    line.widths[from] * sheet.scale(), line.widths[to] * sheet.scale()},
                   line.darkness, ink);
    }
  }
}

}  // namespace stimforge::art
