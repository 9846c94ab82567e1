#include "stimforge/stats/matrix.hpp"

#include <algorithm>
#include <mutex>

#include <cblas.h>

#include "stimforge/core/error.hpp"
#include "stimforge/stats/parallel.hpp"

// OpenBLAS has LAPACK on every system, but its C interface only on some. Fortran takes each text's length
// last. NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void dpstrf_(const char* triangle, const int* size, double* matrix, const int* stride, int* pivots, int* rank,
             const double* tolerance, double* work, int* status, std::size_t);
void dposv_(const char* triangle, const int* size, const int* right_sides, double* matrix, const int* stride,
            double* right, const int* right_stride, int* status, std::size_t);
void dpotrf_(const char* triangle, const int* size, double* matrix, const int* stride, int* status,
             std::size_t);
void dpotri_(const char* triangle, const int* size, double* matrix, const int* stride, int* status,
             std::size_t);
void dsyevd_(const char* job, const char* triangle, const int* size, double* matrix, const int* stride,
             double* values, double* work, const int* work_size, int* index_work, const int* index_work_size,
             int* status, std::size_t, std::size_t);
}
// NOLINTEND(readability-identifier-naming)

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

void float_product(const FloatView& a, const FloatView& b, bool turn_b, Eigen::Ref<FloatMatrix>& result) {
  use_one_blas_thread();
  cblas_sgemm(CblasRowMajor, CblasNoTrans, turn_b ? CblasTrans : CblasNoTrans, result.rows(), result.cols(),
              a.cols(), 1, a.data(), a.outerStride(), b.data(), b.outerStride(), 0, result.data(),
              result.outerStride());
}

void check_solved(int status) {
  if (status != 0) fail("a system of equations could not be solved; the values may be too large");
}

/// Cholesky's method with pivoting, in the lower triangle. It stops at the rank.
struct PivotedFactor {
  PivotedFactor(Matrix& gram, double precision) : pivots(gram.rows()) {
    use_one_blas_thread();
    Values work(2 * gram.rows());
    const int size = gram.rows();
    const double tolerance = precision * gram.diagonal().maxCoeff();
    int status = 0;
    // LAPACK's upper triangle, by columns, is our lower one.
    dpstrf_("U", &size, gram.data(), &size, pivots.data(), &rank, &tolerance, work.data(), &status, 1);
  }

  std::vector<int> pivots;
  int rank = 0;
};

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
void multiply(const FloatView& a, const FloatView& b, Eigen::Ref<FloatMatrix> result) {
  float_product(a, b, false, result);
}
void multiply_transposed(const FloatView& a, const FloatView& b, Eigen::Ref<FloatMatrix> result) {
  float_product(a, b, true, result);
}
Matrix row_gram(const MatrixView& a) { return gram(a, false); }
Matrix column_gram(const MatrixView& a) { return gram(a, true); }

void add_row_gram(const MatrixView& a, Matrix& gram) {
  // Tiles are fixed by the size alone, so the order of every sum is too.
  constexpr int tile = 1024;
  const int size = a.rows();
  const int tiles = (size + tile - 1) / tile;
  // Scaled, so that no square leaves the range of a float.
  const double scale = a.cwiseAbs().maxCoeff();
  if (!(scale > std::numeric_limits<double>::min())) return;
  const FloatMatrix rounded = (a * (1 / scale)).cast<float>();
  use_one_blas_thread();
  in_parallel(tiles * tiles, [&](int index) {
    const int top = index / tiles * tile;
    const int left = index % tiles * tile;
    if (left > top) return;
    FloatMatrix part(std::min(tile, size - top), std::min(tile, size - left));
    if (left == top) {
      cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, part.rows(), a.cols(), 1, rounded.row(top).data(),
                  a.cols(), 0, part.data(), part.cols());
    } else {
      multiply_transposed(rounded.middleRows(top, part.rows()), rounded.middleRows(left, tile), part);
    }
    for (int row = 0; row < part.rows(); ++row) {
      const int width = left == top ? row + 1 : tile;
      gram.row(top + row).segment(left, width) += scale * scale * part.row(row).head(width).cast<double>();
    }
  });
}

void mirror_lower(Matrix& square) {
  for (int row = 0; row < square.rows(); ++row) {
    for (int column = row + 1; column < square.cols(); ++column) square(row, column) = square(column, row);
  }
}

Values added_squares(Matrix gram, double precision) {
  Values squares(PivotedFactor(gram, precision).rank);
  for (int i = 0; i < std::ssize(squares); ++i) squares[i] = gram(i, i) * gram(i, i);
  return squares;
}

Matrix gram_factor(Matrix gram, double precision) {
  const int size = gram.rows();
  const auto [pivots, rank] = PivotedFactor(gram, precision);
  Matrix factor = Matrix::Zero(size, std::max(rank, 1));
  for (int row = 0; row < size && rank > 0; ++row) {
    std::copy_n(gram.row(row).data(), std::min(row + 1, rank), factor.row(pivots[row] - 1).data());
  }
  return factor;
}

Matrix narrowed(Matrix matrix) {
  if (matrix.cols() <= matrix.rows()) return matrix;
  return gram_factor(row_gram(matrix), matrix.rows() * std::numeric_limits<double>::epsilon());
}

RowVector solve_positive_definite(Matrix matrix, RowVector right) {
  use_one_blas_thread();
  const int size = matrix.rows();
  const int right_sides = 1;
  int status = 0;
  dposv_("L", &size, &right_sides, matrix.data(), &size, right.data(), &size, &status, 1);
  check_solved(status);
  return right;
}

Matrix inverse_positive_definite(Matrix matrix) {
  use_one_blas_thread();
  const int size = matrix.rows();
  for (const auto step : {dpotrf_, dpotri_}) {
    int status = 0;
    step("L", &size, matrix.data(), &size, &status, 1);
    check_solved(status);
  }
  matrix.transposeInPlace();
  mirror_lower(matrix);
  return matrix;
}

Eigensystem symmetric_eigensystem(Matrix matrix) {
  use_one_blas_thread();
  const int size = matrix.rows();
  Values values(size);
  // The sizes that LAPACK's manual asks for, with room for its blocked reduction.
  const int work_size = 1 + 70 * size + 2 * size * size;
  const int index_work_size = 3 + 5 * size;
  Values work(work_size);
  Indices index_work(index_work_size);
  int status = 0;
  dsyevd_("V", "L", &size, matrix.data(), &size, values.data(), work.data(), &work_size, index_work.data(),
          &index_work_size, &status, 1, 1);
  if (status != 0) fail("an eigendecomposition failed; the values may be too large");
  return {std::move(values), std::move(matrix)};
}

}  // namespace stimforge::analysis
