#include "stimforge/stats/thin_products.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <opencv2/core/utility.hpp>

#include "stimforge/core/simd.hpp"

namespace stimforge::analysis {
namespace {

using WidePack = double __attribute__((vector_size(64)));
using NarrowPack = double __attribute__((vector_size(32)));
constexpr int tile_width = 5;

/// A tile of products whose sums just fill the processor's registers.
template <typename Pack>
class Tile {
 public:
  static constexpr int lanes = sizeof(Pack) / sizeof(double);
  static constexpr int height = lanes / 2;

  /// One that overhangs repeats the last row.
  [[gnu::always_inline]] Tile(const ThinFactors& factors, std::size_t top, std::size_t side) {
    std::array<const double*, height> left{};
    std::array<const double*, tile_width> right{};
    for (std::size_t r = 0; r < height; ++r)
      left[r] = factors.left[std::min(top + r, factors.left.size() - 1)];
    for (std::size_t k = 0; k < tile_width; ++k)
      right[k] = factors.right[std::min(side + k, factors.right.size() - 1)];
    const int packed = factors.columns / lanes * lanes;
    // The tiles side by side share the fetching of the rows below them.
    const std::size_t next = top + height + side / tile_width % 2 * (height / 2);
    for (std::size_t r = 0; r < ahead_.size(); ++r)
      ahead_[r] = factors.left[std::min(next + r, factors.left.size() - 1)];
    multiply_packs(left, factors.origin, right, packed);
    for (int column = packed; column < factors.columns; ++column) {
      for (int r = 0; r < height; ++r) {
        for (int k = 0; k < tile_width; ++k)
          products_[r][k] += (left[r][column] - factors.origin[column]) * right[k][column];
      }
    }
  }

  [[nodiscard, gnu::always_inline]] double operator()(std::size_t row, std::size_t column) const {
    return products_[row][column];
  }

 private:
  [[gnu::always_inline]] void multiply_packs(const std::array<const double*, height>& left,
                                             const double* origin,
                                             const std::array<const double*, tile_width>& right,
                                             int columns) {
    Pack sums[height][tile_width] = {};
    for (int column = 0; column < columns; column += lanes) {
      for (const double* row : ahead_) __builtin_prefetch(row + column, 0, 2);
      Pack zero;
      std::memcpy(&zero, origin + column, sizeof(Pack));
#pragma GCC unroll 4
      for (int r = 0; r < height; ++r) {
        Pack values;
        std::memcpy(&values, left[r] + column, sizeof(Pack));
        values -= zero;
#pragma GCC unroll tile_width
        for (int k = 0; k < tile_width; ++k) {
          Pack weights;
          std::memcpy(&weights, right[k] + column, sizeof(Pack));
          sums[r][k] += values * weights;
        }
      }
    }
#pragma GCC unroll 4
    for (int r = 0; r < height; ++r) {
#pragma GCC unroll tile_width
      for (int k = 0; k < tile_width; ++k) products_[r][k] = total(sums[r][k]);
    }
  }

  [[gnu::always_inline]] static double total(const Pack& sums) {
    NarrowPack half = __builtin_shufflevector(sums, sums, 0, 1, 2, 3);
    if constexpr (lanes == 8) half += __builtin_shufflevector(sums, sums, 4, 5, 6, 7);
    half += __builtin_shufflevector(half, half, 2, 3, 0, 1);
    return half[0] + half[1];
  }

  std::array<const double*, height / 2> ahead_{};
  std::array<std::array<double, tile_width>, height> products_{};
};

template <typename Pack>
[[gnu::always_inline]] inline void add_tiles(const ThinFactors& factors, double* products,
                                             std::size_t stride) {
  constexpr std::size_t height = Tile<Pack>::height;
  for (std::size_t top = 0; top < factors.left.size(); top += height) {
    const std::size_t bottom = std::min(top + height, factors.left.size());
    const std::size_t end = factors.right.size();
    for (std::size_t side = 0; side < end; side += tile_width) {
      const Tile<Pack> tile(factors, top, side);
      for (std::size_t i = top; i < bottom; ++i) {
        for (std::size_t j = side; j < std::min(side + tile_width, end); ++j)
          products[i * stride + j] += tile(i - top, j - side);
      }
    }
  }
}

STIMFORGE_VECTORISED void add_all_tiles(const ThinFactors& factors, bool has_wide_registers, double* products,
                                        std::size_t stride) {
  if (has_wide_registers) {
    add_tiles<WidePack>(factors, products, stride);
  } else {
    add_tiles<NarrowPack>(factors, products, stride);
  }
}

}  // namespace

void add_inner_products(const ThinFactors& factors, Matrix& products) {
  add_all_tiles(factors, cv::checkHardwareSupport(CV_CPU_AVX512_SKX), products.data(),
                products.outerStride());
}

}  // namespace stimforge::analysis
