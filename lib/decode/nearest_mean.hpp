#pragma once

#include "stimforge/stats/factor.hpp"
#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// A linear discriminant that is quick enough for a permutation test. Features are decorrelated once, without
/// their labels; each row then goes to the nearest category mean, and is left out of its own.
class NearestMean {
 public:
  /// Every category needs two rows.
  NearestMean(const Matrix& features, const Factor& category);

  /// Hard two-choice accuracy, averaged over categories. `codes` are the category's in any order.
  [[nodiscard]] double accuracy(const Indices& codes) const;

 private:
  Matrix points_;
  Indices sizes_;
};

}  // namespace stimforge::analysis
