#include "stimforge/stats/matrix.hpp"

#include <algorithm>
#include <mutex>

#include <cblas.h>
#define LAPACK_COMPLEX_CPP
#define HAVE_LAPACK_CONFIG_H
#include <lapacke.h>

#include "stimforge/core/error.hpp"
#include "stimforge/stats/parallel.hpp"

namespace stimforge::analysis {
namespace {

void use_one_blas_thread() {
  static std::once_flag once;
  std::call_once(once, openblas_set_num_threads, 1);
}

int stride(const MatrixView& matrix) { return std::max<int>(matrix.outerStride(), 1); }

Matrix product(const MatrixView& a, bool turn_a, const MatrixView& b, bool turn_b) {
  use_one_blas_thread();
  Matrix result(turn_a ? a.cols() : a.rows(), turn_b ? b.rows() : b.cols());
  const int inner = turn_a ? a.rows() : a.cols();
  if (inner != (turn_b ? b.cols() : b.rows())) fail("the sizes of two matrices do not fit");
  if (inner == 0) return result.setZero();
  cblas_dgemm(CblasRowMajor, turn_a ? CblasTrans : CblasNoTrans, turn_b ? CblasTrans : CblasNoTrans,
              result.rows(), result.cols(), inner, 1, a.data(), stride(a), b.data(), stride(b), 0,
              result.data(), stride(result));
  return result;
}

Matrix gram(const MatrixView& a, bool of_columns) {
  use_one_blas_thread();
  const int size = of_columns ? a.cols() : a.rows();
  Matrix result(size, size);
  if (a.size() == 0) return result.setZero();
  cblas_dsyrk(CblasRowMajor, CblasLower, of_columns ? CblasTrans : CblasNoTrans, size,
              of_columns ? a.rows() : a.cols(), 1, a.data(), stride(a), 0, result.data(), size);
  mirror_lower(result);
  return result;
}

}  // namespace

Values column_of(const Matrix& matrix, Eigen::Index column) {
  return {matrix.col(column).begin(), matrix.col(column).end()};
}

Values row_means(const Matrix& matrix) {
  Values means(matrix.rows());
  for (int row = 0; row < matrix.rows(); ++row) means[row] = mean(row_of(matrix, row));
  return means;
}

RowVector column_means(const Matrix& matrix) {
  // Offsets from the first row, so that a constant column has exactly its own value as its mean.
  RowVector sum = RowVector::Zero(matrix.cols());
  for (int row = 1; row < matrix.rows(); ++row) sum += matrix.row(row) - matrix.row(0);
  return matrix.row(0) + sum / matrix.rows();
}

Matrix centred(Matrix matrix) {
  matrix.rowwise() -= column_means(matrix);
  return matrix;
}

Matrix pick_rows(const Matrix& matrix, const Indices& rows) {
  Matrix picked(rows.size(), matrix.cols());
  for (int row = 0; row < picked.rows(); ++row)
    std::ranges::copy(row_of(matrix, rows[row]), picked.row(row).data());
  return picked;
}

Matrix pick_columns(const Matrix& matrix, const Indices& columns) {
  return pick_cells(matrix, first_indices(matrix.rows()), columns);
}

Matrix pick_cells(const Matrix& matrix, const Indices& rows, const Indices& columns) {
  Matrix picked(rows.size(), columns.size());
  double* cell = picked.data();
  for (const int row : rows) {
    const ValueView source = row_of(matrix, row);
    for (const int column : columns) *cell++ = source[column];
  }
  return picked;
}

void place_rows(const Matrix& part, const Indices& rows, Matrix& whole) {
  for (int row = 0; row < part.rows(); ++row) whole.row(rows[row]) = part.row(row);
}

Matrix times(const MatrixView& a, const MatrixView& b) { return product(a, false, b, false); }
Matrix transposed_times(const MatrixView& a, const MatrixView& b) { return product(a, true, b, false); }
Matrix times_transposed(const MatrixView& a, const MatrixView& b) { return product(a, false, b, true); }
Matrix row_gram(const MatrixView& a) { return gram(a, false); }
Matrix column_gram(const MatrixView& a) { return gram(a, true); }

void add_row_gram(const MatrixView& a, Matrix& gram) {
  // Tiles are fixed by the size alone, so the order of every sum is too.
  constexpr int tile = 1024;
  const int size = a.rows();
  const int tiles = (size + tile - 1) / tile;
  use_one_blas_thread();
  in_parallel(tiles * tiles, [&](int index) {
    const int top = index / tiles * tile;
    const int left = index % tiles * tile;
    const int height = std::min(tile, size - top);
    if (left == top) {
      cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, height, a.cols(), 1, a.row(top).data(), stride(a),
                  1, &gram(top, top), size);
    } else if (left < top) {
      cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, height, tile, a.cols(), 1, a.row(top).data(),
                  stride(a), a.row(left).data(), stride(a), 1, &gram(top, left), size);
    }
  });
}

void mirror_lower(Matrix& square) {
  for (int row = 0; row < square.rows(); ++row) {
    for (int column = row + 1; column < square.cols(); ++column) square(row, column) = square(column, row);
  }
}

Matrix gram_factor(Matrix gram) {
  use_one_blas_thread();
  const int size = gram.rows();
  std::vector<lapack_int> pivots(size);
  Values work(2 * size);
  lapack_int rank = 0;
  // LAPACK's upper triangle, by columns, is our lower one. A negative tolerance asks for its default.
  LAPACKE_dpstrf_work(LAPACK_COL_MAJOR, 'U', size, gram.data(), size, pivots.data(), &rank, -1, work.data());
  Matrix factor = Matrix::Zero(size, std::max(rank, 1));
  for (int row = 0; row < size && rank > 0; ++row) {
    std::copy_n(gram.row(row).data(), std::min(row + 1, rank), factor.row(pivots[row] - 1).data());
  }
  return factor;
}

Matrix narrowed(Matrix matrix) {
  if (matrix.cols() <= matrix.rows()) return matrix;
  return gram_factor(row_gram(matrix));
}

RowVector solve_positive_definite(Matrix matrix, RowVector right) {
  use_one_blas_thread();
  const int size = matrix.rows();
  if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', size, 1, matrix.data(), size, right.data(), size) != 0)
    fail("a system of equations could not be solved; the values may be too large");
  return right;
}

Eigensystem symmetric_eigensystem(Matrix matrix) {
  use_one_blas_thread();
  const int size = matrix.rows();
  Values values(size);
  if (LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', size, matrix.data(), size, values.data()) != 0) {
    fail("an eigendecomposition failed; the values may be too large");
  }
  return {std::move(values), std::move(matrix)};
}

}  // namespace stimforge::analysis
