#include "stimforge/stats/neighbours.hpp"

#include <algorithm>

#include "stimforge/stats/parallel.hpp"

namespace stimforge::analysis {

std::vector<Neighbour> nearest_earlier_rows(const Matrix& rows, int reversible) {
  constexpr int tile = 128;
  const int count = rows.rows();
  const int fixed = rows.cols() - reversible;
  std::vector<Neighbour> nearest(count);
  in_parallel((count + tile - 1) / tile, [&](int index) {
    const int top = index * tile;
    const int height = std::min(tile, count - top);
    for (int left = 0; left <= top; left += tile) {
      const auto products = [&](int first, int columns) {
        return times_transposed(rows.block(top, first, height, columns),
                                rows.block(left, first, std::min(tile, count - left), columns));
      };
      Matrix overlaps = products(0, fixed);
      overlaps += products(fixed, reversible).cwiseAbs();
      for (int i = 0; i < height; ++i) {
        const auto earlier = overlaps.row(i).head(left == top ? i : tile);
        Neighbour& best = nearest[top + i];
        if (earlier.size() == 0 || earlier.maxCoeff() <= best.overlap) continue;
        best.overlap = earlier.maxCoeff(&best.row);
        best.row += left;
      }
    }
  });
  return nearest;
}

}  // namespace stimforge::analysis
