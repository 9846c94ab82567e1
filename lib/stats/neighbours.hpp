#pragma once

#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

struct Neighbour {
  int row = -1;
  double overlap = 0;
};

/// For each row, the earlier row with the greatest positive inner product, if any. The last `reversible`
/// columns may be negated together to make it greater. Memory does not grow with the number of pairs.
std::vector<Neighbour> nearest_earlier_rows(const Matrix& rows, int reversible);

}  // namespace stimforge::analysis
