#include "stimforge/decode/scaler.hpp"

namespace stimforge::analysis {

Scaler::Scaler(const Matrix& features, const Indices& train) : centre(features.row(train.front())) {
  // Offsets from one row keep a constant column at exactly 0, and the sum of squares free of cancellation.
  RowVector sum = RowVector::Zero(features.cols());
  RowVector squares = sum;
  for (const int row : train) {
    sum += features.row(row) - centre;
    squares += (features.row(row) - centre).cwiseAbs2();
  }
  const double count = train.size();
  centre += sum / count;
  inverse_scale.resize(features.cols());
  for (int column = 0; column < features.cols(); ++column) {
    const double spread = std::sqrt((squares[column] - sum[column] * sum[column] / count) / count);
    inverse_scale[column] = is_real_spread(spread, centre[column]) ? 1 / spread : 1;
  }
}

Matrix Scaler::apply(const Matrix& features, const Indices& rows) const {
  Matrix scaled(rows.size(), features.cols());
  for (int i = 0; i < scaled.rows(); ++i)
    scaled.row(i) = (features.row(rows[i]) - centre).cwiseProduct(inverse_scale);
  return scaled;
}

}  // namespace stimforge::analysis
