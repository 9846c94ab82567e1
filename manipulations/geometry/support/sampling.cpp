#include "stimforge/manipulations/geometry/support/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/fast_math.hpp"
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
  return fast_min(fast_max(value, least), most);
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

/// The row of Reductions::pixels at which the copy of this scale starts.
[[gnu::always_inline]] inline int top_of(float scale, int rows) {
  return static_cast<int>(static_cast<float>(2 * rows + 128) * (1 - scale));
}

/// Each pixel covers an ellipse of the image. Five taps weigh its longer axis as a tent, on a copy so reduced
/// that they leave no gaps.
struct Patches {
  /// From one tap to the next.
  Values step_x;
  Values step_y;
  /// How much the weight falls from one tap to the next.
  Values slope;
  Values scale;
  Values top;
  /// The most taps with any weight on one side of a centre.
  int taps = 0;

  [[gnu::always_inline]] Patches(const Points& points, const Points& right, const Points& below, int first,
                                 int rows) {
    // Bilinear reading smooths enough for a slight reduction by itself.
    constexpr float allowance = 0.25F;
    int most = 0;
#pragma omp simd reduction(max : most)
    for (int i = 0; i < lanes; ++i) {
      const float xx = right.x[first + i] - points.x[first + i];
      const float xy = below.x[first + i] - points.x[first + i];
      const float yx = right.y[first + i] - points.y[first + i];
      const float yy = below.y[first + i] - points.y[first + i];
      const float mean = (xx * xx + xy * xy + yx * yx + yy * yy) / 2;
      const float difference = xx * xx + xy * xy - mean;
      const float product = xx * yx + xy * yy;
      const float spread = std::sqrt(difference * difference + product * product);
      const float cosine_squared = within(0.5F + 0.5F * difference / (spread + 1e-12F), 0, 1);
      const float longer = std::max(std::sqrt(mean + spread) - allowance, 1.0F);
      const float spacing = std::max(longer * (1.0F / 3), 1.0F);
      step_x[i] = spacing * std::sqrt(cosine_squared);
      step_y[i] = std::copysign(spacing * std::sqrt(1 - cosine_squared), product);
      slope[i] = spacing / longer;
      // The nearest power of 2 to the spacing, or to the shorter axis if that is more.
      const float square = std::max(spacing * spacing, mean - spread);
      static_assert(Reductions::halvings == 4);
      scale[i] = (square > 2 ? 0.5F : 1) * (square > 8 ? 0.5F : 1) * (square > 32 ? 0.5F : 1) *
                 (square > 128 ? 0.5F : 1);
      top[i] = static_cast<float>(top_of(scale[i], rows));
      most = std::max(most, (longer > 1 ? 1 : 0) + (longer > 2 ? 1 : 0));
    }
    taps = most;
  }
};

template <int Channels>
[[gnu::always_inline]] inline void read_patches_as(const Reductions& reductions, const Points& points,
                                                   const Points& right, const Points& below, int count,
                                                   float* out) {
  const Pixels image(reductions.pixels);
  const cv::Point2f last(reductions.size.width - 1, reductions.size.height - 1);
  Packed<Channels> packed;
  for (int first = 0; first < count; first += lanes) {
    const Patches patches(points, right, below, first, reductions.size.height);
    Values gains;
#pragma omp simd
    for (int i = 0; i < lanes; ++i)
      gains[i] = 1 / (1 + 2 * (1 - patches.slope[i]) + 2 * std::max(1 - 2 * patches.slope[i], 0.0F));
    Sums<Channels> sums{};
    for (int tap = -patches.taps; tap <= patches.taps; ++tap) {
      Values xs;
      Values ys;
      Values weights;
#pragma omp simd
      for (int i = 0; i < lanes; ++i) {
        xs[i] = patches.scale[i] * within(points.x[first + i] + tap * patches.step_x[i], 0, last.x);
        ys[i] = patches.scale[i] * within(points.y[first + i] + tap * patches.step_y[i], 0, last.y) +
                patches.top[i];
        weights[i] = gains[i] * std::max(1 - std::abs(tap) * patches.slope[i], 0.0F);
      }
      add_weighted<Channels>(image, xs.data(), ys.data(), weights, sums);
    }
    packed.set(first, sums);
  }
  std::copy_n(packed.values.begin(), count * Channels, out);
}

STIMFORGE_VECTORISED void add_linear_vectorised(const cv::Mat& image, const Points& points, int count,
                                                float* sums) {
  if (image.channels() == 1) return add_linear_as<1>(Pixels(image), points, count, sums);
  add_linear_as<3>(Pixels(image), points, count, sums);
}

STIMFORGE_VECTORISED void read_cubic_vectorised(const cv::Mat& image, const Points& points, int count,
                                                float* out) {
  if (image.channels() == 1) return read_cubic_as<1>(Pixels(image), points, count, out);
  read_cubic_as<3>(Pixels(image), points, count, out);
}

STIMFORGE_VECTORISED void read_patches_vectorised(const Reductions& image, const Points& points,
                                                  const Points& right, const Points& below, int count,
                                                  float* out) {
  if (image.pixels.channels() == 1) return read_patches_as<1>(image, points, right, below, count, out);
  read_patches_as<3>(image, points, right, below, count, out);
}

}  // namespace

void add_linear(const cv::Mat& image, const Points& points, int count, float* sums) {
  add_linear_vectorised(image, points, count, sums);
}

void read_cubic(const cv::Mat& image, const Points& points, int count, float* out) {
  read_cubic_vectorised(image, points, count, out);
}

Reductions::Reductions(const cv::Mat& image)
    : size(image.size()), pixels(2 * image.rows + 128, image.cols + 1, image.type()) {
  cv::Mat copy = image;
  for (int halving = 0; halving <= halvings; ++halving) {
    if (halving > 0) cv::pyrDown(cv::Mat(copy), copy, {}, cv::BORDER_REPLICATE);
    const cv::Rect place(0, top_of(std::ldexp(1.0F, -halving), image.rows), copy.cols + 1, copy.rows + 2);
    cv::copyMakeBorder(copy, pixels(place), 0, 2, 0, 1, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  }
}

void read_patches(const Reductions& image, const Points& points, const Points& right, const Points& below,
                  int count, float* out) {
  read_patches_vectorised(image, points, right, below, count, out);
}

}  // namespace stimforge::geometry
