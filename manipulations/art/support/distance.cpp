#include "stimforge/manipulations/art/support/distance.hpp"

#include <algorithm>

#include "stimforge/core/simd.hpp"

namespace stimforge::art {
namespace {

constexpr int margin = 2;

/// Shortens the distances in `row` by steps from the row `before` it and the one `earlier` still.
STIMFORGE_VECTORISED void step_from(const float* before, const float* earlier, int count,
                                    float* __restrict row) {
  for (int x = 0; x < count; ++x) {
    const float diagonal = std::min(before[x - 1], before[x + 1]) + 1.4F;
    const float knight =
        std::min(std::min(before[x - 2], before[x + 2]), std::min(earlier[x - 1], earlier[x + 1])) + 2.1969F;
    row[x] = std::min(std::min(row[x], before[x] + 1), std::min(diagonal, knight));
  }
}

/// A row of runs: each pixel of a run is as far from zero as from the run's nearer end.
STIMFORGE_VECTORISED void along_row(const uchar* pixels, int count, float most, float* __restrict row) {
  for (int start = 0; start < count;) {
    for (; start < count && pixels[start] == 0; ++start) row[start] = 0;
    const auto end = static_cast<int>(std::find(pixels + start, pixels + count, 0) - pixels);
    const float left = start == 0 ? -most : start - 1;
    const float right = end == count ? count + most : end;
    for (int x = start; x < end; ++x) row[x] = std::min(std::min(x - left, right - x), most);
    start = end;
  }
}

}  // namespace

cv::Mat1f distance_to_zero(const cv::Mat1b& image, float most) {
  cv::Mat1f wide(image.rows + 2 * margin, image.cols + 2 * margin);
  std::fill_n(wide[0], wide.total(), most);
  const auto row = [&](int y) { return wide[y + margin] + margin; };
  // A shortest path's steps can be taken in any order, so the level ones come first.
  for (int y = 0; y < image.rows; ++y) {
    along_row(image[y], image.cols, most, row(y));
    step_from(row(y - 1), row(y - 2), image.cols, row(y));
  }
  for (int y = image.rows - 1; y >= 0; --y) step_from(row(y + 1), row(y + 2), image.cols, row(y));
  return wide(cv::Rect({margin, margin}, image.size())).clone();
}

}  // namespace stimforge::art
