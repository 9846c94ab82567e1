// With scattered rows and a handful of outputs, BLAS spends longer gathering and packing than multiplying.
// Here each row is read once, where it lies.

#include <algorithm>
#include <array>
#include <cstring>

#include "stimforge/core/simd.hpp"
#include "stimforge/decode/ridge.hpp"

namespace stimforge::analysis {
namespace {

constexpr int lanes = 8;
constexpr int tile_rows = 4;
constexpr int tile_outputs = 5;
using Pack = double __attribute__((vector_size(lanes * sizeof(double))));
using Tile = std::array<std::array<double, tile_outputs>, tile_rows>;

/// The inner products of some rows, less `centre`, with some outputs' weights. Meanwhile the two rows `ahead`
/// are fetched from memory.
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
      tile[r][k] = (sum[0] + sum[1]) + (sum[2] + sum[3]) + ((sum[4] + sum[5]) + (sum[6] + sum[7]));
    }
  }
  for (; column < columns; ++column) {
    for (int r = 0; r < tile_rows; ++r) {
      for (int k = 0; k < tile_outputs; ++k)
        tile[r][k] += (rows[r][column] - centre[column]) * weights[k][column];
    }
  }
}

}  // namespace

Matrix LinearModel::predict(const Matrix& features, const Indices& rows) const {
  const int count = rows.size();
  const auto row_at = [&](int place) { return features.row(rows[std::min(place, count - 1)]).data(); };
  const int outputs = weights.rows();
  Matrix predictions(count, outputs);
  for (int top = 0; top < count; top += tile_rows) {
    // A tile that overhangs repeats the last row or output.
    std::array<const double*, tile_rows> tested{};
    for (int r = 0; r < tile_rows; ++r) tested[r] = row_at(top + r);
    for (int left = 0; left < outputs; left += tile_outputs) {
      std::array<const double*, tile_outputs> readouts{};
      for (int k = 0; k < tile_outputs; ++k)
        readouts[k] = weights.row(std::min(left + k, outputs - 1)).data();
      Tile tile;
      const int next = top + tile_rows + left / tile_outputs % 2 * 2;
      multiply_tile(tested, centre.data(), readouts, features.cols(), {row_at(next), row_at(next + 1)}, tile);
      for (int r = 0; r < std::min(tile_rows, count - top); ++r) {
        for (int k = 0; k < std::min(tile_outputs, outputs - left); ++k)
          predictions(top + r, left + k) = tile[r][k] + intercept[left + k];
      }
    }
  }
  return predictions;
}

}  // namespace stimforge::analysis
