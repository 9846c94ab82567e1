#pragma once

#include <array>
#include <cstddef>
#include <numbers>

#include "stimforge/core/simd.hpp"

// Short discrete Fourier transforms in place, as straight-line code that vectorises across lanes.
namespace stimforge {

/// Unlike std::complex, its product has no branch for infinities.
struct Point {
  float re;
  float im;

  [[gnu::always_inline]] Point operator+(Point other) const { return {re + other.re, im + other.im}; }
  [[gnu::always_inline]] Point operator-(Point other) const { return {re - other.re, im - other.im}; }
  [[gnu::always_inline]] Point operator*(float scale) const { return {re * scale, im * scale}; }
  [[gnu::always_inline]] Point operator*(Point other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
  [[nodiscard, gnu::always_inline]] Point times_minus_i() const { return {im, -re}; }
};

[[gnu::always_inline]] inline void butterfly(std::array<Point, 2>& x) { x = {x[0] + x[1], x[0] - x[1]}; }

[[gnu::always_inline]] inline void butterfly(std::array<Point, 4>& x) {
  const Point even_sum = x[0] + x[2];
  const Point even_difference = x[0] - x[2];
  const Point odd_sum = x[1] + x[3];
  const Point odd_difference = (x[1] - x[3]).times_minus_i();
  x = {even_sum + odd_sum, even_difference + odd_difference, even_sum - odd_sum,
       even_difference - odd_difference};
}

[[gnu::always_inline]] inline void butterfly(std::array<Point, 8>& x) {
  constexpr float half_root = std::numbers::sqrt2_v<float> / 2;
  std::array even = {x[0], x[2], x[4], x[6]};
  std::array odd = {x[1], x[3], x[5], x[7]};
  butterfly(even);
  butterfly(odd);
  odd[1] = (odd[1] + odd[1].times_minus_i()) * half_root;
  odd[2] = odd[2].times_minus_i();
  odd[3] = (odd[3].times_minus_i() - odd[3]) * half_root;
  x = {even[0] + odd[0], even[1] + odd[1], even[2] + odd[2], even[3] + odd[3],
       even[0] - odd[0], even[1] - odd[1], even[2] - odd[2], even[3] - odd[3]};
}

/// The cosines and sines of the multiples of a turn / Radix, by Taylor series: std::cos is not constexpr.
template <std::size_t Radix>
inline constexpr std::array<Point, Radix> unit_roots = [] {
  std::array<Point, Radix> roots{};
  for (std::size_t k = 0; k < Radix; ++k) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(k) / Radix;
    double cosine = 1;
    double sine = 1;
    for (int n = 40; n > 0; n -= 2) {
      cosine = 1 - cosine * angle * angle / (n * (n - 1));
      sine = 1 - sine * angle * angle / (n * (n + 1));
    }
    roots[k] = {static_cast<float>(cosine), static_cast<float>(sine * angle)};
  }
  return roots;
}();

/// Terms q and Radix - q share their cosine and sine sums.
template <std::size_t Radix>
  requires(Radix % 2 == 1)
[[gnu::always_inline]] inline void butterfly(std::array<Point, Radix>& x) {
  const std::array<Point, Radix> input = x;
#pragma GCC unroll 4
  for (std::size_t q = 1; q <= Radix / 2; ++q) {
    Point cosine_sum = input[0];
    Point sine_sum = (input[1] - input[Radix - 1]) * unit_roots<Radix>[q].im;
#pragma GCC unroll 4
    for (std::size_t p = 1; p <= Radix / 2; ++p) {
      const Point root = unit_roots<Radix>[p * q % Radix];
      cosine_sum = cosine_sum + (input[p] + input[Radix - p]) * root.re;
      if (p > 1) sine_sum = sine_sum + (input[p] - input[Radix - p]) * root.im;
    }
    x[0] = x[0] + (input[q] + input[Radix - q]);
    x[q] = cosine_sum + sine_sum.times_minus_i();
    x[Radix - q] = cosine_sum - sine_sum.times_minus_i();
  }
}

}  // namespace stimforge
