// With scattered rows and a handful of outputs, BLAS spends longer gathering and packing than multiplying.
// Here each row is read once, where it lies.

#include "stimforge/decode/linear_model.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "stimforge/core/simd.hpp"

namespace stimforge::analysis {
namespace {

constexpr int lanes = 8;
constexpr int block_columns = 512;
constexpr int tile_rows = 4;
constexpr int tile_outputs = 5;
using Pack = double __attribute__((vector_size(lanes * sizeof(double))));
using Tile = std::array<std::array<double, tile_outputs>, tile_rows>;

/// The inner products of some rows, less `centre`, with some outputs' weights. Meanwhile the two rows `ahead`
/// are fetched.
STIMFORGE_VECTORISED void multiply_tile(const std::array<const double*, tile_rows>& rows,
                                        const double* centre,
                                        const std::array<const double*, tile_outputs>& weights, int columns,
                                        const std::array<const double*, 2>& ahead, Tile& tile) {
  Pack sums[tile_rows][tile_outputs] = {};
  int column = 0;
  for (; column + lanes <= columns; column += lanes) {
    for (const double* row : ahead) __builtin_prefetch(row + column, 0, 2);
    Pack origin;
    std::memcpy(&origin, centre + column, sizeof(Pack));
#pragma GCC unroll tile_rows
    for (int r = 0; r < tile_rows; ++r) {
      Pack values;
      std::memcpy(&values, rows[r] + column, sizeof(Pack));
      values -= origin;
#pragma GCC unroll tile_outputs
      for (int k = 0; k < tile_outputs; ++k) {
        Pack weight;
        std::memcpy(&weight, weights[k] + column, sizeof(Pack));
        sums[r][k] += values * weight;
      }
    }
  }
#pragma GCC unroll tile_rows
  for (int r = 0; r < tile_rows; ++r) {
#pragma GCC unroll tile_outputs
    for (int k = 0; k < tile_outputs; ++k) {
      const Pack sum = sums[r][k];
      const Pack halves = sum + __builtin_shufflevector(sum, sum, 4, 5, 6, 7, 0, 1, 2, 3);
      const Pack quarters = halves + __builtin_shufflevector(halves, halves, 2, 3, 0, 1, 6, 7, 4, 5);
      tile[r][k] = quarters[0] + quarters[1];
    }
  }
  for (; column < columns; ++column) {
    for (int r = 0; r < tile_rows; ++r) {
      for (int k = 0; k < tile_outputs; ++k)
        tile[r][k] += (rows[r][column] - centre[column]) * weights[k][column];
    }
  }
}

/// Adds what the block of columns from `first` on contributes.
void add_block(const LinearModel& model, const Matrix& features, const Indices& rows, int first,
               Matrix& predictions) {
  const int count = rows.size();
  const int outputs = model.weights.rows();
  const int columns = std::min<int>(block_columns, features.cols() - first);
  // A tile that overhangs repeats the last row or output.
  const auto row_at = [&](int place) { return &features(rows[std::min(place, count - 1)], first); };
  for (int top = 0; top < count; top += tile_rows) {
    std::array<const double*, tile_rows> tested{};
    for (int r = 0; r < tile_rows; ++r) tested[r] = row_at(top + r);
    for (int left = 0; left < outputs; left += tile_outputs) {
      std::array<const double*, tile_outputs> readouts{};
      for (int k = 0; k < tile_outputs; ++k)
        readouts[k] = &model.weights(std::min(left + k, outputs - 1), first);
      const int next = top + tile_rows + left / tile_outputs % 2 * 2;
      Tile tile;
      multiply_tile(tested, &model.centre[first], readouts, columns, {row_at(next), row_at(next + 1)}, tile);
      for (int r = 0; r < std::min(tile_rows, count - top); ++r) {
        for (int k = 0; k < std::min(tile_outputs, outputs - left); ++k)
          predictions(top + r, left + k) += tile[r][k];
      }
    }
  }
}

}  // namespace

Matrix LinearModel::predict(const Matrix& features, const Indices& rows) const {
  return std::move(predict_together({this, 1}, features, {&rows, 1}).front());
}

std::vector<Matrix> predict_together(std::span<const LinearModel> models, const Matrix& features,
                                     std::span<const Indices> rows) {
  std::vector<Matrix> predictions(models.size());
  for (std::size_t i = 0; i < models.size(); ++i)
    predictions[i] = models[i].intercept.replicate(rows[i].size(), 1);
  for (int first = 0; first < features.cols(); first += block_columns) {
    for (std::size_t i = 0; i < models.size(); ++i)
      add_block(models[i], features, rows[i], first, predictions[i]);
  }
  return predictions;
}

}  // namespace stimforge::analysis
