#include "stimforge/spectral/fft.hpp"

#include <algorithm>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

constexpr int tile_values = lanes * lanes;
using Tile = std::array<float, tile_values>;

ComplexLanes* line_for(const LaneFft& fft) {
  thread_local LaneBuffer line;
  return line.reserve(fft.line_size());
}

[[gnu::always_inline]] inline void riffle(const Tile& from, Tile& to) {
#pragma GCC unroll 8
  for (int i = 0; i < tile_values / 2; ++i) {
    to[2 * i] = from[i];
    to[2 * i + 1] = from[tile_values / 2 + i];
  }
}

/// Each perfect shuffle rotates the bits of an index by one, so four exchange row and column.
[[gnu::always_inline]] inline void transpose(Tile& tile) {
  alignas(64) Tile other;
  riffle(tile, other);
  riffle(other, tile);
  riffle(tile, other);
  riffle(other, tile);
}

/// Tiles land far apart, so the processor cannot foresee the next ones.
[[gnu::always_inline]] inline void prefetch_for_writing(const ComplexLanes* first, int count) {
  for (const ComplexLanes& element : std::span(first, count)) {
    __builtin_prefetch(&element.re, 1);
    __builtin_prefetch(&element.im, 1);
  }
}

/// The spectra of a strip's left and right halves, for one block of ky.
struct alignas(64) Tiles {
  std::array<Tile, 2> re;
  std::array<Tile, 2> im;

  [[gnu::always_inline]] void transpose_all() {
    for (int half = 0; half < 2; ++half) {
      transpose(re[half]);
      transpose(im[half]);
    }
  }
};

/// Splits the transform of left + i right into theirs, doubled, and turns them so that ky runs along the
/// lanes.
STIMFORGE_VECTORISED void untangle(const ComplexLanes* line, const LaneFft& fft, int block,
                                   ComplexLanes* columns) {
  static constexpr ComplexLanes zero{};
  const int height = static_cast<int>(fft.forward_order().size());
  Tiles tiles;
  for (int row = 0; row < lanes; ++row) {
    const int ky = block * lanes + row;
    const ComplexLanes& plus = 2 * ky <= height ? line[fft.forward_order()[ky]] : zero;
    const ComplexLanes& minus = 2 * ky <= height ? line[fft.inverse_order()[ky]] : zero;
    STIMFORGE_EACH_LANE(lane) {
      tiles.re[0][row * lanes + lane] = plus.re[lane] + minus.re[lane];
      tiles.im[0][row * lanes + lane] = plus.im[lane] - minus.im[lane];
      tiles.re[1][row * lanes + lane] = plus.im[lane] + minus.im[lane];
      tiles.im[1][row * lanes + lane] = minus.re[lane] - plus.re[lane];
    }
  }
  tiles.transpose_all();
  for (int half = 0; half < 2; ++half) {
    for (int row = 0; row < lanes; ++row) {
      STIMFORGE_EACH_LANE(lane) {
        columns[half * lanes + row].re[lane] = tiles.re[half][row * lanes + lane];
        columns[half * lanes + row].im[lane] = tiles.im[half][row * lanes + lane];
      }
    }
  }
}

/// The reverse: from a block transformed along x, rows ky and -ky of the spectrum of a strip's left + i
/// right.
STIMFORGE_VECTORISED void tangle(const ComplexLanes* line, const LaneFft& fft, int block, int strip,
                                 const Plane& image) {
  static constexpr ComplexLanes zero{};
  const auto [width, height] = image.size();
  if (strip + 1 < image.strips() && (block + 1) * lanes <= height) {
    prefetch_for_writing(image.strip(strip + 1) + block * lanes, lanes);
    prefetch_for_writing(image.strip(strip + 1) + height - (block + 1) * lanes, lanes);
  }
  Tiles tiles;
  for (int half = 0; half < 2; ++half) {
    for (int row = 0; row < lanes; ++row) {
      const int x = strip * Plane::strip_width + half * lanes + row;
      const ComplexLanes& column = x < width ? line[fft.inverse_order()[x]] : zero;
      STIMFORGE_EACH_LANE(lane) {
        tiles.re[half][row * lanes + lane] = column.re[lane];
        tiles.im[half][row * lanes + lane] = column.im[lane];
      }
    }
  }
  tiles.transpose_all();
  for (int row = 0, ky = block * lanes; row < lanes && 2 * ky <= height; ++row, ++ky) {
    ComplexLanes& plus = image.strip(strip)[ky];
    ComplexLanes& minus = image.strip(strip)[ky == 0 ? 0 : height - ky];
    // Rows that are their own mirror image are real, but for rounding.
    const float imaginary = &plus == &minus ? 0 : 1;
    STIMFORGE_EACH_LANE(lane) {
      const int i = row * lanes + lane;
      plus.re[lane] = tiles.re[0][i] - imaginary * tiles.im[1][i];
      plus.im[lane] = tiles.re[1][i] + imaginary * tiles.im[0][i];
      minus.re[lane] = tiles.re[0][i] + imaginary * tiles.im[1][i];
      minus.im[lane] = tiles.re[1][i] - imaginary * tiles.im[0][i];
    }
  }
}

STIMFORGE_VECTORISED void unscramble(const ComplexLanes* line, const std::vector<int>& order, float scale,
                                     ComplexLanes* out) {
  for (const int position : order) {
    STIMFORGE_EACH_LANE(lane) {
      out->re[lane] = scale * line[position].re[lane];
      out->im[lane] = scale * line[position].im[lane];
    }
    ++out;
  }
}

}  // namespace

void RealFft::forward(const Plane& image, Spectrum& spectrum) const {
  CV_Assert(image.size() == size_);
  spectrum.reshape(size_);
  for_each_part(size_, image.strips(), [&](int strip) {
    ComplexLanes* line = line_for(down_);
    down_.run(image.strip(strip), line);
    for (int block = 0; block < spectrum.blocks(); ++block) {
      if (block + 1 < spectrum.blocks())
        prefetch_for_writing(spectrum.block(block + 1) + strip * Plane::strip_width, Plane::strip_width);
      untangle(line, down_, block, spectrum.block(block) + strip * Plane::strip_width);
    }
  });
  for_each_part(size_, spectrum.blocks(), [&](int block) {
    ComplexLanes* line = line_for(across_);
    across_.run(spectrum.block(block), line);
    unscramble(line, across_.forward_order(), static_cast<float>(0.5 / image.pixels()),
               spectrum.block(block));
  });
}

void RealFft::inverse(int blocks, const BlockSource& source, Plane& image) const {
  image.reshape(size_);
  for_each_part(size_, blocks, [&](int block) {
    ComplexLanes* line = line_for(across_);
    source(block, line);
    across_.run(line, line);
    for (int strip = 0; strip < image.strips(); ++strip) tangle(line, across_, block, strip, image);
  });
  for_each_part(size_, image.strips(), [&](int strip) {
    ComplexLanes* line = line_for(down_);
    const int skipped = size_.height + 1 - 2 * blocks * lanes;
    if (skipped > 0) std::fill_n(image.strip(strip) + blocks * lanes, skipped, ComplexLanes{});
    down_.run(image.strip(strip), line);
    unscramble(line, down_.inverse_order(), 1, image.strip(strip));
  });
  image.clear_padding();
}

void RealFft::inverse(const Spectrum& spectrum, Plane& image) const {
  CV_Assert(spectrum.size() == size_);
  inverse(
      spectrum.blocks(),
      [&](int block, ComplexLanes* line) { std::copy_n(spectrum.block(block), size_.width, line); }, image);
}

cv::Mat half_spectrum(const cv::Mat& image) {
  Spectrum spectrum;
  RealFft(image.size()).forward(Plane(image), spectrum);
  const auto scale = static_cast<float>(image.total());
  cv::Mat half(image.rows / 2 + 1, image.cols, CV_32FC2);
  for (int ky = 0; ky < half.rows; ++ky) {
    const ComplexLanes* bins = spectrum.block(ky / lanes);
    auto* row = half.ptr<cv::Vec2f>(ky);
    for (int x = 0; x < half.cols; ++x)
      row[x] = {scale * bins[x].re[ky % lanes], scale * bins[x].im[ky % lanes]};
  }
  return half;
}

}  // namespace stimforge
