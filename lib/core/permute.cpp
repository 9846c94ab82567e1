#include "stimforge/core/permute.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

/// Rows of pixels, in either order.
struct Rows {
  uchar* first;
  std::ptrdiff_t step;

  Rows(const cv::Mat& image, bool backwards)
      : first(image.data + (backwards ? image.rows - 1 : 0) * image.step[0]),
        step((backwards ? -1 : 1) * static_cast<std::ptrdiff_t>(image.step[0])) {}
  uchar* operator[](int y) const { return first + y * step; }
};

template <typename Value>
[[gnu::always_inline]] inline void reverse_values(const uchar* row, int count, uchar* __restrict out) {
  const auto* values = reinterpret_cast<const Value*>(row);
  for (int x = 0; x < count; ++x) reinterpret_cast<Value*>(out)[x] = values[count - 1 - x];
}

/// Five 8-bit colours at a time, and a spare byte, which the next five overwrite.
[[gnu::always_inline]] inline void reverse_colors(const uchar* row, std::ptrdiff_t count,
                                                  uchar* __restrict out) {
  using Bytes = uchar __attribute__((vector_size(16)));
  std::ptrdiff_t x = 0;
#pragma GCC unroll 4
  for (; x + 5 < count; x += 5) {
    Bytes bytes;
    std::memcpy(&bytes, row + 3 * (count - x) - sizeof bytes, sizeof bytes);
    bytes = __builtin_shufflevector(bytes, bytes, 13, 14, 15, 10, 11, 12, 7, 8, 9, 4, 5, 6, 1, 2, 3, 0);
    std::memcpy(out + 3 * x, &bytes, sizeof bytes);
  }
  for (; x < count; ++x) std::memcpy(out + 3 * x, row + 3 * (count - 1 - x), 3);
}

STIMFORGE_VECTORISED void reverse_row(const uchar* row, const uchar* next, int count, int bytes,
                                      uchar* __restrict out) {
  constexpr int color = 3 * sizeof(float);
  if (bytes == 1) return reverse_values<uchar>(row, count, out);
  if (bytes == sizeof(float)) return reverse_values<float>(row, count, out);
  if (bytes == 3) return reverse_colors(row, count, out);
  std::memcpy(out, row + (count - 1) * bytes, bytes);
  int x = 1;
  if (bytes == color) {
    // One move takes a colour and a spare value, which the next overwrites.
#pragma GCC unroll 8
    for (; x < count - 1; ++x) {
      // The processor foresees reading forwards better than backwards.
      __builtin_prefetch(next + x * color, 0, 2);
      std::memcpy(out + x * color, row + (count - 1 - x) * color, 16);
    }
  }
  for (; x < count; ++x) std::memcpy(out + x * bytes, row + (count - 1 - x) * bytes, bytes);
}

/// The square of 16 bytes a side at `x` and `y` of `from`, transposed in registers by repeated interleaving.
template <typename Value, std::size_t... Lane>
[[gnu::always_inline]] inline void transpose_square(Rows from, Rows to, int x, int y,
                                                    std::index_sequence<Lane...> /*lanes*/) {
  constexpr int side = sizeof...(Lane);
  struct Line {
    Value values __attribute__((vector_size(16)));
  };
  std::array<Line, side> lines;
#pragma GCC unroll 16
  for (int i = 0; i < side; ++i) std::memcpy(&lines[i], from[y + i] + x * sizeof(Value), 16);
#pragma GCC unroll 4
  for (int round = 1; round < side; round *= 2) {
    const auto before = lines;
#pragma GCC unroll 8
    for (int i = 0; i < side / 2; ++i) {
      const auto a = before[i].values;
      const auto b = before[i + side / 2].values;
      lines[2 * i].values = __builtin_shufflevector(a, b, (Lane / 2 + Lane % 2 * side)...);
      lines[2 * i + 1].values = __builtin_shufflevector(a, b, ((side + Lane) / 2 + Lane % 2 * side)...);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < side; ++i) std::memcpy(to[x + i] + y * sizeof(Value), &lines[i], 16);
}

/// The image is at least a square in size. The last squares overlap their neighbours.
template <typename Value>
void transpose_values(Rows from, Rows to, cv::Size size) {
  constexpr int side = 16 / sizeof(Value);
  constexpr int band = 4 * side;
  constexpr int stretch = 128;
  for (int left = 0; left < size.width; left += stretch) {
    for (int top = 0; top < size.height; top += band) {
      for (int x = left; x < std::min(left + stretch, size.width); x += side) {
        for (int y = top; y < std::min(top + band, size.height); y += side) {
          transpose_square<Value>(from, to, std::min(x, size.width - side), std::min(y, size.height - side),
                                  std::make_index_sequence<side>());
        }
      }
    }
  }
}

/// `bytes` is an int, or a constant that lets the copies be inlined.
template <typename Bytes>
void transpose_pixels(Rows from, Rows to, cv::Size size, Bytes bytes) {
  constexpr int band = 32;
  for (int top = 0; top < size.height; top += band) {
    const int bottom = std::min(top + band, size.height);
    for (int x = 0; x < size.width; ++x) {
      for (int y = top; y < bottom; ++y) std::memcpy(to[x] + y * bytes, from[y] + x * bytes, bytes);
    }
  }
}

void transpose(Rows from, Rows to, cv::Size size, int bytes) {
  if (std::min(size.width, size.height) >= 16) {
    if (bytes == 1) return transpose_values<uchar>(from, to, size);
    if (bytes == 4) return transpose_values<std::uint32_t>(from, to, size);
  }
  if (bytes == 3) return transpose_pixels(from, to, size, std::integral_constant<int, 3>());
  if (bytes == 12) return transpose_pixels(from, to, size, std::integral_constant<int, 12>());
  transpose_pixels(from, to, size, bytes);
}

}  // namespace

cv::Mat permuted(const cv::Mat& image, Permutation permutation) {
  const auto bytes = static_cast<int>(image.elemSize());
  if (permutation.transposes) {
    cv::Mat result(image.cols, image.rows, image.type());
    transpose({image, permutation.flips_x}, {result, permutation.flips_y}, image.size(), bytes);
    return result;
  }
  cv::Mat result(image.size(), image.type());
  const Rows rows(image, permutation.flips_y);
  for (int y = 0; y < image.rows; ++y) {
    if (permutation.flips_x) {
      reverse_row(rows[y], rows[std::min(y + 1, image.rows - 1)], image.cols, bytes, result.ptr(y));
    } else {
      std::memcpy(result.ptr(y), rows[y], image.cols * image.elemSize());
    }
  }
  return result;
}

}  // namespace stimforge
