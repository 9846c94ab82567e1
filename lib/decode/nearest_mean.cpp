#include "stimforge/decode/nearest_mean.hpp"

#include "stimforge/core/simd.hpp"
#include "stimforge/decode/scaler.hpp"

namespace stimforge::analysis {
namespace {

Matrix whitened(const Matrix& features) {
  const Indices all = first_indices(features.rows());
  const Matrix scaled = Scaler(features, all).apply(features, all);
  Eigensystem axes = symmetric_eigensystem(column_gram(scaled) / scaled.rows());
  // With few rows for the features, the weak axes are mostly sampling error.
  const double shrinkage = static_cast<double>(scaled.cols()) / scaled.rows();
  for (int axis = 0; axis < axes.vectors.rows(); ++axis)
    axes.vectors.row(axis) /= std::sqrt(axes.values[axis] + shrinkage);
  return times_transposed(scaled, axes.vectors);
}

STIMFORGE_VECTORISED int count_farther(ValueView overlaps, const double* squares, double distance) {
  int count = 0;
  for (std::size_t k = 0; k < overlaps.size(); ++k) count += squares[k] - 2 * overlaps[k] > distance ? 1 : 0;
  return count;
}

}  // namespace

NearestMean::NearestMean(const Matrix& features, const Factor& category)
    : points_(whitened(features)), sizes_(category.sizes()) {}

double NearestMean::accuracy(const Indices& codes) const {
  const int categories = sizes_.size();
  Matrix means = Matrix::Zero(categories, points_.cols());
  for (int row = 0; row < points_.rows(); ++row) means.row(codes[row]) += points_.row(row);
  Values squares(categories);
  for (int k = 0; k < categories; ++k) squares[k] = (means.row(k) /= sizes_[k]).squaredNorm();
  Matrix overlaps = times_transposed(points_, means);

  double sum = 0;
  for (int row = 0; row < points_.rows(); ++row) {
    const int own = codes[row];
    const double length = points_.row(row).squaredNorm();
    // Without this row, its category's mean lies this much farther from it.
    const double stretch = sizes_[own] / (sizes_[own] - 1.0);
    const double distance = (length - 2 * overlaps(row, own) + squares[own]) * stretch * stretch;
    overlaps(row, own) = std::numeric_limits<double>::infinity();
    sum += static_cast<double>(count_farther(row_of(overlaps, row), squares.data(), distance - length)) /
           sizes_[own];
  }
  return sum / categories / (categories - 1);
}

}  // namespace stimforge::analysis
