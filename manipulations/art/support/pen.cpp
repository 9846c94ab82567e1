#include "stimforge/manipulations/art/support/pen.hpp"

#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/art/support/field.hpp"

namespace stimforge::art {
namespace {

STIMFORGE_VECTORISED void draw_segment(cv::Point2f from, cv::Point2f to, float from_width, float to_width,
                                       float darkness, cv::Mat1f& ink) {
  const float reach = std::max(from_width, to_width) / 2 + 0.5F;
  const int left = std::max(cvCeil(std::min(from.x, to.x) - reach), 0);
  const int right = std::min(cvFloor(std::max(from.x, to.x) + reach), ink.cols - 1);
  const int top = std::max(cvCeil(std::min(from.y, to.y) - reach), 0);
  const int bottom = std::min(cvFloor(std::max(from.y, to.y) + reach), ink.rows - 1);
  const cv::Point2f run = to - from;
  const cv::Point2f per_length = run / std::max(run.dot(run), 1e-6F);
  for (int y = top; y <= bottom; ++y) {
    float* row = ink[y];
    for (int x = left; x <= right; ++x) {
      const cv::Point2f offset(x - from.x, y - from.y);
      const float along = saturate(offset.dot(per_length));
      const float width = from_width + (to_width - from_width) * along;
      // A line under a pixel wide fades instead of thinning.
      const float cover = std::min(saturate(width / 2 + 0.5F - length_of(offset - run * along)), width);
      row[x] = std::max(row[x], cover * darkness);
    }
  }
}

}  // namespace

void draw_lines(const std::vector<PenLine>& lines, const Sheet& sheet, cv::Mat1f& ink) {
  for (const PenLine& line : lines) {
    for (std::size_t to = 0; to < line.points.size(); ++to) {
      const std::size_t from = to == 0 ? 0 : to - 1;
      draw_segment(sheet.on_canvas(line.points[from]), sheet.on_canvas(line.points[to]),
                   line.widths[from] * sheet.scale(), line.widths[to] * sheet.scale(), line.darkness, ink);
    }
  }
}

}  // namespace stimforge::art
