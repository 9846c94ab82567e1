#pragma once

#include <limits>

#include <doctest/doctest.h>

namespace stimforge::test {

/// Equals what differs from `expected` by less than that share of the larger of the two. Left to itself,
/// doctest adds 1 to the size, and would take anything from 0.6 to 1.5 for 1 within a fifth.
inline doctest::Approx about(double expected, double share = 1e-5) {
  return doctest::Approx(expected).epsilon(share).scale(std::numeric_limits<float>::min());
}

}  // namespace stimforge::test
