#include "stimforge/spectral/texture/moments.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

constexpr int highest_power = 12;
/// A standard deviation below this share of the mean is rounding.
constexpr double flat_ratio = 1e-6;

/// Coefficients, or moments, from power 0 up.
using Polynomial = std::vector<double>;
using PowerSums = std::array<double, highest_power + 1>;

// In double, since twelfth powers overflow float and their sums cancel.
template <int Order>
[[gnu::always_inline]] inline void sum_powers_to(const float* values, int count, double centre,
                                                 PowerSums& totals) {
  std::array<std::array<double, lanes>, Order + 1> sums{};
  for (int first = 0; first < count; first += lanes) {
    STIMFORGE_EACH_SUM(lane) {
      const double value = values[first + lane] - centre;
      const double square = value * value;
      double even = 1;
#pragma GCC unroll 6
      for (int power = 1; power < Order; power += 2) {
        sums[power][lane] += even * value;
        even *= square;
        sums[power + 1][lane] += even;
      }
    }
  }
  for (int power = 1; power <= Order; ++power)
    totals[power] = std::accumulate(sums[power].begin(), sums[power].end(), 0.0);
}

STIMFORGE_VECTORISED void sum_powers(const float* values, int count, double centre, int order,
                                     PowerSums& totals) {
  if (order <= 6) return sum_powers_to<6>(values, count, centre, totals);
  sum_powers_to<highest_power>(values, count, centre, totals);
}

Polynomial product(const Polynomial& a, const Polynomial& b) {
  Polynomial result(a.size() + b.size() - 1);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) result[i + j] += a[i] * b[j];
  }
  return result;
}

/// A plane as mean + deviation z, with the moments of z.
struct Standardised {
  double mean;
  double deviation;
  Polynomial moments;

  [[nodiscard]] double expectation(const Polynomial& of_z) const {
    return std::inner_product(of_z.begin(), of_z.end(), moments.begin(), 0.0);
  }
};

/// `centre` should be near the mean, to keep the high moments precise.
Standardised standardise(const Plane& plane, int order, double centre) {
  std::vector<PowerSums> chunks(chunk_count(plane));
  for_each_chunk(plane, [&](std::size_t first, int count) {
    sum_powers(plane.values() + first, count, centre, order, chunks[first / chunk_values]);
  });
  Standardised about_centre{centre, 1, Polynomial(order + 1, 1)};
  const double padding = static_cast<double>(plane.value_count()) - plane.pixels();
  for (int power = 1; power <= order; ++power) {
    double sum = -padding * std::pow(-centre, power);
    for (const PowerSums& chunk : chunks) sum += chunk[power];
    about_centre.moments[power] = sum / plane.pixels();
  }

  const double offset = about_centre.moments[1];
  Standardised result{centre + offset, std::sqrt(std::max(about_centre.moments[2] - offset * offset, 0.0)),
                      Polynomial(order + 1)};
  if (result.deviation <= flat_ratio * std::abs(result.mean)) result.deviation = 0;
  Polynomial power_of_z = {1};
  for (int power = 0; power <= order && result.deviation > 0; ++power) {
    result.moments[power] = about_centre.expectation(power_of_z);
    power_of_z = product(power_of_z, {-offset / result.deviation, 1 / result.deviation});
  }
  return result;
}

/// The polynomial in z, with mean 0 and variance 1, whose moment `power` (3 or 4) is nearest the target.
Polynomial reshaping(const Standardised& z, int power, double target) {
  constexpr double close_kurtosis = 1e-3;
  const Polynomial& m = z.moments;
  if (z.deviation == 0 || (power == 4 && std::abs(m[4] - target) < close_kurtosis * target)) return {0, 1};
  // The moment's gradient, less its parts along 1 and z. An image of two or three levels may have none.
  Polynomial gradient = power == 3 ? Polynomial{-1, -m[3], 1} : Polynomial{-m[3], -m[4], 0, 1};
  const double length = std::sqrt(z.expectation(product(gradient, gradient)));
  if (!(length > 1e-4)) return {0, 1};
  const double sense = target > m[power] ? 1 : -1;
  for (double& coefficient : gradient) coefficient *= sense / length;

  // Turning z towards the gradient keeps the variance at 1.
  Polynomial turned(gradient.size());
  const auto shortfall = [&](double angle) {
    for (std::size_t i = 0; i < turned.size(); ++i) turned[i] = std::sin(angle) * gradient[i];
    turned[1] += std::cos(angle);
    const Polynomial square = product(turned, turned);
    return sense * (target - z.expectation(product(square, power == 3 ? turned : square)));
  };
  // Go on until the target is passed, or the moment stops approaching it.
  double low = 0;
  double high = 1e-4;
  double gap = shortfall(low);
  while (high < std::numbers::pi / 2) {
    const double next_gap = shortfall(high);
    if (next_gap <= 0 || next_gap >= gap) break;
    gap = next_gap;
    low = high;
    high *= 1.3;
  }
  if (shortfall(high) > 0) high = low;
  for (int step = 0; step < 24 && high > low; ++step) {
    const double middle = (low + high) / 2;
    (shortfall(middle) > 0 ? low : high) = middle;
  }
  shortfall(low);
  return turned;
}

STIMFORGE_VECTORISED void map_cubic(float* values, int count, float mean, float scale,
                                    const std::array<float, 4> cubic, ValueRange range) {
  for (int i = 0; i < count; ++i) {
    const float z = (values[i] - mean) * scale;
    values[i] = std::min(std::max(((cubic[3] * z + cubic[2]) * z + cubic[1]) * z + cubic[0], range.least),
                         range.most);
  }
}

/// plane = mean + deviation of_z(z), clipped.
void remap(Plane& plane, const Standardised& z, const Polynomial& of_z, double mean, double deviation,
           ValueRange range = {}) {
  std::array<float, 4> cubic{};
  for (std::size_t i = 0; i < of_z.size(); ++i)
    cubic[i] = static_cast<float>(deviation * of_z[i] + (i == 0 ? mean : 0));
  const auto scale = static_cast<float>(z.deviation > 0 ? 1 / z.deviation : 0);
  for_each_chunk(plane, [&](std::size_t first, int count) {
    map_cubic(plane.values() + first, count, static_cast<float>(z.mean), scale, cubic, range);
  });
  plane.clear_padding();
}

/// Leaves the plane standardised, with its skew moved. Returns what it was.
Standardised impose_skew(Plane& plane, double skew) {
  Standardised z = standardise(plane, 6, *plane.values());
  remap(plane, z, reshaping(z, 3, skew), 0, 1);
  return z;
}

void impose_kurtosis(Plane& standardised, double kurtosis, double mean, double deviation, ValueRange range) {
  const Standardised z = standardise(standardised, highest_power, 0);
  remap(standardised, z, reshaping(z, 4, kurtosis), mean, deviation, range);
}

}  // namespace

Moments measure_moments(const Plane& plane) {
  const Standardised z = standardise(plane, 4, *plane.values());
  if (z.deviation == 0) return {z.mean};
  return {z.mean, z.deviation * z.deviation, z.moments[3], z.moments[4]};
}

void rescale(Plane& plane, double mean, double variance) {
  remap(plane, standardise(plane, 2, *plane.values()), {0, 1}, mean, std::sqrt(variance));
}

void impose_shape(Plane& plane, double skew, double kurtosis) {
  const Standardised before = impose_skew(plane, skew);
  impose_kurtosis(plane, kurtosis, before.mean, before.deviation, {});
}

void impose_moments(Plane& plane, const Moments& target, ValueRange range) {
  impose_skew(plane, target.skew);
  impose_kurtosis(plane, target.kurtosis, target.mean, std::sqrt(target.variance), range);
}

}  // namespace stimforge
