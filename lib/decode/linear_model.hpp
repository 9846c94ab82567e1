#pragma once

#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// Predicts (x - centre) weightsᵀ + intercept.
struct LinearModel {
  RowVector centre;
  /// A row for each output.
  Matrix weights;
  RowVector intercept;

  [[nodiscard]] Matrix predict(const Matrix& features, const Indices& rows) const;
};

/// What each model predicts for its own rows. Features too large for the cache are read from memory once for
/// all.
std::vector<Matrix> predict_together(std::span<const LinearModel> models, const Matrix& features,
                                     std::span<const Indices> rows);

}  // namespace stimforge::analysis
