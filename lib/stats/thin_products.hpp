#pragma once

#include <span>

#include "stimforge/stats/matrix.hpp"

// With few rows, or scattered ones, BLAS spends as long gathering and packing as multiplying. This reads each
// row where it lies.

namespace stimforge::analysis {

/// Stretches of rows, short enough for all to stay in the cache.
struct ThinFactors {
  std::span<const double* const> left;
  /// What is taken from each row of `left` first.
  const double* origin;
  std::span<const double* const> right;
  int columns;
};

/// Adds the inner product of left row i and right row j to `products`(i, j).
void add_inner_products(const ThinFactors& factors, Matrix& products);

}  // namespace stimforge::analysis
