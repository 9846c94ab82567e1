#include "stimforge/manipulations/geometry/support/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "stimforge/core/simd.hpp"

// Addresses and weights are worked out for many points side by side. Each point's pixels are then fetched by
// a few wide loads, which is several times faster than the processor's gather instructions.
namespace stimforge::geometry {
namespace {

/// A colour and one spare value, or four grays.
using Four = float __attribute__((vector_size(4 * sizeof(float))));

constexpr int lanes = 16;
using Values = std::array<float, lanes>;

[[gnu::always_inline]] inline Four load(const float* values) {
  Four four;
  std::memcpy(&four, values, sizeof four);
  return four;
}

[[gnu::always_inline]] inline float within(float value, float least, float most) {
  return std::min(std::max(value, least), most);
}

struct Pixels {
  const float* values;
  int stride;
  int cols;
  int rows;

  explicit Pixels(const cv::Mat& image)
      : values(image.ptr<float>()),
        stride(static_cast<int>(image.step1())),
        cols(image.cols),
        rows(image.rows) {}
};

/// The square of pixels that holds each point, at least `margin` from the border.
struct Cells {
  std::array<int, lanes> offset;
  Values across;
  Values down;

  [[gnu::always_inline]] Cells(const Pixels& image, int channels, int margin, const float* xs,
                               const float* ys) {
#pragma omp simd
    for (int i = 0; i < lanes; ++i) {
      const float x = within(xs[i], margin, image.cols - 1 - margin);
      const float y = within(ys[i], margin, image.rows - 1 - margin);
      const int left = std::min(static_cast<int>(x), image.cols - 2 - margin);
      const int top = std::min(static_cast<int>(y), image.rows - 2 - margin);
      offset[i] = (top - margin) * image.stride + (left - margin) * channels;
      across[i] = x - left;
      down[i] = y - top;
    }
  }
};

template <int Channels>
using Sums = std::array<std::conditional_t<Channels == 1, float, Four>, lanes>;

template <int Channels>
[[gnu::always_inline]] inline void add_weighted(const Pixels& image, const float* xs, const float* ys,
                                                const Values& weights, Sums<Channels>& sums) {
  const Cells cells(image, Channels, 0, xs, ys);
  std::array<Values, 4> corners;
#pragma omp simd
  for (int i = 0; i < lanes; ++i) {
    const float lower = weights[i] * cells.down[i];
    const float upper = weights[i] - lower;
    corners[1][i] = upper * cells.across[i];
    corners[0][i] = upper - corners[1][i];
    corners[3][i] = lower * cells.across[i];
    corners[2][i] = lower - corners[3][i];
  }
  if constexpr (Channels == 1) {
    std::array<float, 2 * lanes> upper;
    std::array<float, 2 * lanes> lower;
    for (int i = 0; i < lanes; ++i) {
      std::memcpy(&upper[2 * i], image.values + cells.offset[i], 2 * sizeof(float));
      std::memcpy(&lower[2 * i], image.values + cells.offset[i] + image.stride, 2 * sizeof(float));
    }
#pragma omp simd
    for (int i = 0; i < lanes; ++i) {
      sums[i] += corners[0][i] * upper[2 * i] + corners[1][i] * upper[2 * i + 1] +
                 corners[2][i] * lower[2 * i] + corners[3][i] * lower[2 * i + 1];
    }
  } else {
    for (int i = 0; i < lanes; ++i) {
      const float* upper = image.values + cells.offset[i];
      const float* lower = upper + image.stride;
      // Loaded one value early, so as not to pass the image's end.
      const Four right = corners[1][i] * load(upper + 2) + corners[3][i] * load(lower + 2);
      sums[i] += corners[0][i] * load(upper) + corners[2][i] * load(lower) +
                 __builtin_shufflevector(right, right, 1, 2, 3, 3);
    }
  }
}

/// A batch's pixels side by side, with room for the last colour's spare value.
template <int Channels>
struct Packed {
  alignas(64) std::array<float, batch * Channels + 1> values;

  [[gnu::always_inline]] void set(int first, const Sums<Channels>& sums) {
    for (int i = 0; i < lanes; ++i) std::memcpy(&values[(first + i) * Channels], &sums[i], sizeof sums[i]);
  }
};

template <int Channels>
[[gnu::always_inline]] inline void add_linear_as(const Pixels& image, const Points& points, int count,
                                                 float* out) {
  Packed<Channels> packed;
  Values ones;
  ones.fill(1);
  for (int first = 0; first < count; first += lanes) {
    Sums<Channels> sums{};
    add_weighted<Channels>(image, &points.x[first], &points.y[first], ones, sums);
    packed.set(first, sums);
  }
  for (int i = 0; i < count * Channels; ++i) out[i] += packed.values[i];
}

[[gnu::always_inline]] inline std::array<Values, 4> cubic_weights(const Values& fractions) {
  std::array<Values, 4> weights;
#pragma omp simd
  for (int i = 0; i < lanes; ++i) {
    const float t = fractions[i];
    weights[0][i] = -0.5F * t * (1 - t) * (1 - t);
    weights[1][i] = 1 + t * t * (1.5F * t - 2.5F);
    weights[3][i] = -0.5F * t * t * (1 - t);
    weights[2][i] = 1 - weights[0][i] - weights[1][i] - weights[3][i];
  }
  return weights;
}

template <int Channels>
[[gnu::always_inline]] inline void read_cubic_as(const Pixels& image, const Points& points, int count,
                                                 float* out) {
  Packed<Channels> packed;
  for (int first = 0; first < count; first += lanes) {
    const Cells cells(image, Channels, 1, &points.x[first], &points.y[first]);
    const auto across = cubic_weights(cells.across);
    const auto down = cubic_weights(cells.down);
    Sums<Channels> sums;
    std::array<float, 4 * lanes> grays;
    for (int i = 0; i < lanes; ++i) {
      std::array<Four, Channels> row{};
      for (int y = 0; y < 4; ++y) {
        for (int part = 0; part < Channels; ++part)
          row[part] += down[y][i] * load(image.values + cells.offset[i] + y * image.stride + 4 * part);
      }
      if constexpr (Channels == 1) {
        std::memcpy(&grays[4 * i], row.data(), sizeof row);
      } else {
        sums[i] = across[0][i] * row[0] + across[1][i] * __builtin_shufflevector(row[0], row[1], 3, 4, 5, 6) +
                  across[2][i] * __builtin_shufflevector(row[1], row[2], 2, 3, 4, 5) +
                  across[3][i] * __builtin_shufflevector(row[2], row[2], 1, 2, 3, 3);
      }
    }
    if constexpr (Channels == 1) {
#pragma omp simd
      for (int i = 0; i < lanes; ++i) {
        sums[i] = across[0][i] * grays[4 * i] + across[1][i] * grays[4 * i + 1] +
                  across[2][i] * grays[4 * i + 2] + across[3][i] * grays[4 * i + 3];
      }
    }
    packed.set(first, sums);
  }
  for (int i = 0; i < count * Channels; ++i) out[i] = within(packed.values[i], 0, 255);
}

/// The ellipse that each pixel covers in the image, as the tent filters along its two axes.
struct Patches {
  /// The direction of the longer axis.
  Values cosine;
  Values sine;
  /// How much a filter's weight falls from one tap to the next, a pixel away.
  Values long_slope;
  Values short_slope;
  /// The most taps on one side of a centre.
  int long_taps = 0;
  int short_taps = 0;

  [[gnu::always_inline]] Patches(const Points& points, const Points& right, const Points& below, int first) {
    // Bilinear reading smooths enough for a slight reduction by itself.
    constexpr float allowance = 0.25F;
    constexpr float widest = 48;
    int along = 0;
    int aside = 0;
#pragma omp simd reduction(max : along, aside)
    for (int i = 0; i < lanes; ++i) {
      const float xx = right.x[first + i] - points.x[first + i];
      const float xy = below.x[first + i] - points.x[first + i];
      const float yx = right.y[first + i] - points.y[first + i];
      const float yy = below.y[first + i] - points.y[first + i];
      const float mean = (xx * xx + xy * xy + yx * yx + yy * yy) / 2;
      const float difference = xx * xx + xy * xy - mean;
      const float product = xx * yx + xy * yy;
      const float spread = std::sqrt(difference * difference + product * product);
      const float square = within(0.5F + 0.5F * difference / (spread + 1e-12F), 0, 1);
      cosine[i] = std::sqrt(square);
      sine[i] = std::copysign(std::sqrt(1 - square), product);
      const float longer = within(std::sqrt(mean + spread) - allowance, 1, widest);
      const float shorter = within(std::sqrt(std::abs(mean - spread)) - allowance, 1, widest);
      long_slope[i] = 1 / longer;
      short_slope[i] = 1 / shorter;
      along = std::max(along, static_cast<int>(longer - 0.01F));
      aside = std::max(aside, static_cast<int>(shorter - 0.01F));
    }
    long_taps = along;
    short_taps = aside;
  }
};

template <int Channels>
[[gnu::always_inline]] inline void read_patches_as(const Pixels& image, const Points& points,
                                                   const Points& right, const Points& below, int count,
                                                   float* out) {
  Packed<Channels> packed;
  for (int first = 0; first < count; first += lanes) {
    const Patches patches(points, right, below, first);
    Sums<Channels> sums{};
    Values totals{};
    for (int aside = -patches.short_taps; aside <= patches.short_taps; ++aside) {
      for (int along = -patches.long_taps; along <= patches.long_taps; ++along) {
        Values xs;
        Values ys;
        Values weights;
#pragma omp simd
        for (int i = 0; i < lanes; ++i) {
          xs[i] = points.x[first + i] + along * patches.cosine[i] - aside * patches.sine[i];
          ys[i] = points.y[first + i] + along * patches.sine[i] + aside * patches.cosine[i];
          weights[i] = std::max(1 - std::abs(along) * patches.long_slope[i], 0.0F) *
                       std::max(1 - std::abs(aside) * patches.short_slope[i], 0.0F);
          totals[i] += weights[i];
        }
        add_weighted<Channels>(image, xs.data(), ys.data(), weights, sums);
      }
    }
#pragma omp simd
    for (int i = 0; i < lanes; ++i) totals[i] = 1 / totals[i];
    for (int i = 0; i < lanes; ++i) sums[i] *= totals[i];
    packed.set(first, sums);
  }
  std::copy_n(packed.values.begin(), count * Channels, out);
}

}  // namespace

STIMFORGE_VECTORISED void add_linear(const cv::Mat& image, const Points& points, int count, float* sums) {
  if (image.channels() == 1) return add_linear_as<1>(Pixels(image), points, count, sums);
  add_linear_as<3>(Pixels(image), points, count, sums);
}

STIMFORGE_VECTORISED void read_cubic(const cv::Mat& image, const Points& points, int count, float* out) {
  if (image.channels() == 1) return read_cubic_as<1>(Pixels(image), points, count, out);
  read_cubic_as<3>(Pixels(image), points, count, out);
}

STIMFORGE_VECTORISED void read_patches(const cv::Mat& image, const Points& points, const Points& right,
                                       const Points& below, int count, float* out) {
  if (image.channels() == 1) return read_patches_as<1>(Pixels(image), points, right, below, count, out);
  read_patches_as<3>(Pixels(image), points, right, below, count, out);
}

}  // namespace stimforge::geometry
