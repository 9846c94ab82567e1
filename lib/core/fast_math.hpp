#pragma once

// Functions of floats that the compiler can turn into vector code, unlike the standard library's.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "stimforge/core/simd.hpp"

namespace stimforge {

// Floats that are not negative are in the same order as their bits, and negative ones lie below them.
// Comparing those takes one instruction, where floats take several to allow for NaN.

/// One of the two must not be negative.
[[gnu::always_inline]] inline float fast_max(float a, float b) {
  return std::bit_cast<float>(std::max(std::bit_cast<std::int32_t>(a), std::bit_cast<std::int32_t>(b)));
}

/// One of the two must not be negative.
[[gnu::always_inline]] inline float fast_min(float a, float b) {
  return std::bit_cast<float>(std::min(std::bit_cast<std::int32_t>(a), std::bit_cast<std::int32_t>(b)));
}

[[gnu::always_inline]] inline float clipped(float level) { return fast_min(fast_max(level, 0), 255); }

/// Within 0..1.
[[gnu::always_inline]] inline float saturate(float value) { return fast_min(fast_max(value, 0), 1); }

/// 0 at `from`, 1 at `to`, and straight between them.
[[gnu::always_inline]] inline float ramp(float value, float from, float to) {
  return saturate((value - from) * (1 / (to - from)));
}

/// Of a positive number, to 2e-7. It is the exponent, plus the series of artanh for a mantissa near 1.
[[gnu::always_inline]] inline float fast_log2(float value) {
  constexpr auto root_half = std::bit_cast<std::int32_t>(0.70710678F);
  const std::int32_t bits = std::bit_cast<std::int32_t>(value) - root_half;
  const auto mantissa = std::bit_cast<float>((bits & 0x7FFFFF) + root_half);
  const float ratio = (mantissa - 1) / (mantissa + 1);
  const float square = ratio * ratio;
  return static_cast<float>(bits >> 23) +
         ratio * (2.88539008F + square * (0.96179669F + square * (0.57707802F + square * 0.41219858F)));
}

/// From -120 to 120, to 2e-7 of the result. It is a Taylor series for what the nearest whole power leaves.
[[gnu::always_inline]] inline float fast_exp2(float power) {
  const std::int32_t whole = static_cast<std::int32_t>(power + 128.5F) - 128;
  const float rest = power - static_cast<float>(whole);
  const float series =
      1 +
      rest *
          (0.69314718F +
           rest * (0.24022651F +
                   rest * (0.05550411F + rest * (0.00961813F + rest * (0.00133336F + rest * 0.00015404F)))));
  return std::bit_cast<float>(std::bit_cast<std::int32_t>(series) + whole * (1 << 23));
}

/// Of a positive base, for a result from 1e-36 to 1e36.
[[gnu::always_inline]] inline float fast_pow(float base, float exponent) {
  return fast_exp2(exponent * fast_log2(base));
}

struct UnitVector {
  float cosine;
  float sine;
};

/// For an angle from -pi to pi. It is half the angle doubled, so that short
/// Taylor series reach float precision.
[[gnu::always_inline]] inline UnitVector unit_vector(float radians) {
  const float half = radians / 2;
  const float square = half * half;
  float sine = 1;
  float cosine = 1;
#pragma GCC unroll 6
  for (int n = 12; n > 0; n -= 2) {
    sine = 1 - sine * square * (1.0F / static_cast<float>(n * (n + 1)));
    cosine = 1 - cosine * square * (1.0F / static_cast<float>(n * (n - 1)));
  }
  sine *= half;
  return {cosine * cosine - sine * sine, 2 * sine * cosine};
}

}  // namespace stimforge
