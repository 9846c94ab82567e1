#pragma once

#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// Standardises columns by the mean and population SD of the training rows. A constant column keeps scale 1.
struct Scaler {
  Scaler(const MatrixView& features, const Indices& train);
  [[nodiscard]] Matrix apply(const MatrixView& features, const Indices& rows) const;

  RowVector centre;
  RowVector inverse_scale;
};

/// The inner products of all rows, once standardised.
Matrix standardised_gram(const Matrix& features, const Indices& train);

}  // namespace stimforge::analysis
