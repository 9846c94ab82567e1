#include "stimforge/spectral/texture/autocorrelation.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include <opencv2/core.hpp>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

using Waves = Autocorrelation::Waves;

/// For one lag in x, and each ky of a block: the parts even and odd in kx.
struct alignas(64) Parts {
  std::array<double, lanes> even{};
  std::array<double, lanes> odd{};
};

/// Columns of a block worked on at a time, to stay in the first-level cache.
constexpr int batch = 64;

Waves make_waves(int length, int frequencies, int lags) {
  Waves waves{cv::Mat1d(lags, frequencies), cv::Mat1d(lags, frequencies)};
  for (int k = 0; k < frequencies; ++k) {
    const std::complex<double> step = std::polar(1.0, 2 * std::numbers::pi * k / length);
    std::complex<double> wave = 1;
    for (int lag = 0; lag < lags; ++lag, wave *= step) {
      waves.cosines(lag, k) = wave.real();
      waves.sines(lag, k) = wave.imag();
    }
  }
  return waves;
}

/// Sums of the power against cosines and sines of kx, for each lag. Folding kx with -kx halves the work.
STIMFORGE_VECTORISED void sum_across(const ComplexLanes* line, int width, const Waves& waves,
                                     std::span<Parts> lags) {
  std::array<Parts, batch> folded;
  for (int first = 0; first <= width / 2; first += batch) {
    const int count = std::min(batch, width / 2 + 1 - first);
    for (int i = 0; i < count; ++i) {
      const ComplexLanes& plus = line[first + i];
      const ComplexLanes& minus = line[first + i == 0 ? 0 : width - first - i];
      const float share = &plus == &minus ? 0.5F : 1;
      STIMFORGE_EACH_LANE(lane) {
        const float positive = plus.re[lane] * plus.re[lane] + plus.im[lane] * plus.im[lane];
        const float negative = minus.re[lane] * minus.re[lane] + minus.im[lane] * minus.im[lane];
        folded[i].even[lane] = share * (positive + negative);
        folded[i].odd[lane] = positive - negative;
      }
    }
    for (std::size_t lag = 0; lag < lags.size(); ++lag) {
      const double* cosines = waves.cosines[static_cast<int>(lag)] + first;
      const double* sines = waves.sines[static_cast<int>(lag)] + first;
      Parts sums = lags[lag];
      for (int i = 0; i < count; ++i) {
        STIMFORGE_EACH_SUM(lane) {
          sums.even[lane] += cosines[i] * folded[i].even[lane];
          sums.odd[lane] += sines[i] * folded[i].odd[lane];
        }
      }
      lags[lag] = sums;
    }
  }
}

/// Multiplies by the square root of a kernel's transform, which is already summed over the lags in y.
STIMFORGE_VECTORISED void filter_across(ComplexLanes* line, int width, const Waves& waves,
                                        std::span<const Parts> lags) {
  for (int kx = 0; kx <= width / 2; ++kx) {
    Parts response = lags[0];
    for (std::size_t lag = 1; lag < lags.size(); ++lag) {
      const double cosine = waves.cosines(static_cast<int>(lag), kx);
      const double sine = waves.sines(static_cast<int>(lag), kx);
      STIMFORGE_EACH_SUM(lane) {
        response.even[lane] += cosine * lags[lag].even[lane];
        response.odd[lane] += sine * lags[lag].odd[lane];
      }
    }
    const auto scale = [&](ComplexLanes& bins, double sign) __attribute__((always_inline)) {
      STIMFORGE_EACH_LANE(lane) {
        const float gain =
            std::sqrt(std::abs(static_cast<float>(response.even[lane] - sign * response.odd[lane])));
        bins.re[lane] *= gain;
        bins.im[lane] *= gain;
      }
    };
    scale(line[kx], 1);
    if (kx > 0 && 2 * kx < width) scale(line[width - kx], -1);
  }
}

/// The even kernel whose convolution with `current` (lags to twice its reach) is the target on its own lags.
cv::Mat1d solve_kernel(const cv::Mat1d& current, const cv::Mat1d& target) {
  const int side = target.rows;
  const int reach = side / 2;
  const int unknowns = (side * side + 1) / 2;
  const auto lag = [&](int index) { return cv::Point(index % side - reach, index / side - reach); };
  const auto measured = [&](cv::Point at) { return current(at.y + 2 * reach, at.x + 2 * reach); };
  const double variance = measured({});

  // The unknown is the change from the identity, which a faint ridge keeps small where the spectrum is empty.
  constexpr double ridge = 1e-12;
  cv::Mat1d system(unknowns, unknowns);
  cv::Mat1d change(unknowns, 1);
  for (int row = 0; row < unknowns; ++row) {
    for (int column = 0; column < unknowns; ++column) {
      system(row, column) = (measured(lag(row) - lag(column)) + measured(lag(row) + lag(column))) / variance;
    }
    system(row, row) += ridge;
    change(row) = (target(row / side, row % side) - measured(lag(row))) / variance;
  }
  cv::Mat1d kernel = cv::Mat1d::zeros(side, side);
  kernel(reach, reach) = 1;
  if (!(variance > 0) || !cv::solve(system, change, change, cv::DECOMP_LU)) return kernel;
  for (int index = 0; index < unknowns; ++index) {
    kernel(index) += change(index);
    kernel(side * side - 1 - index) += change(index);
  }
  return kernel;
}

}  // namespace

Autocorrelation::Autocorrelation(cv::Size size, int reach)
    : size_(size),
      reach_(reach),
      across_(make_waves(size.width, size.width / 2 + 1, 2 * reach + 1)),
      down_(make_waves(size.height, Spectrum::blocks_for(size.height) * lanes, 2 * reach + 1)) {}

cv::Mat1d Autocorrelation::sums(const Spectrum& spectrum, int reach) const {
  const std::size_t lags = reach + 1;
  std::vector<Parts> blocks(spectrum.blocks() * lags);
  for_each_part(size_, spectrum.blocks(), [&](int block) {
    sum_across(spectrum.block(block), size_.width, across_, std::span(blocks).subspan(block * lags, lags));
  });

  cv::Mat1d result = cv::Mat1d::zeros(2 * reach + 1, 2 * reach + 1);
  for (int block = 0; block < spectrum.blocks(); ++block) {
    const Lanes counts = Spectrum::multiplicity(size_.height, block);
    for (int dy = 0; dy <= reach; ++dy) {
      const double* cosines = down_.cosines[dy] + block * lanes;
      const double* sines = down_.sines[dy] + block * lanes;
      for (int dx = 0; dx <= reach; ++dx) {
        const Parts& parts = blocks[block * lags + dx];
        double even = 0;
        double odd = 0;
#pragma omp simd reduction(+ : even, odd)
        for (int lane = 0; lane < lanes; ++lane) {
          even += counts[lane] * cosines[lane] * parts.even[lane];
          odd += counts[lane] * sines[lane] * parts.odd[lane];
        }
        result(reach - dy, reach - dx) = result(reach + dy, reach + dx) += even - odd;
        if (dx > 0 && dy > 0) result(reach + dy, reach - dx) = result(reach - dy, reach + dx) += even + odd;
      }
    }
  }
  return result;
}

cv::Mat1d Autocorrelation::measure(const Spectrum& spectrum) const {
  const int reach = std::clamp(std::min(size_.width, size_.height) / 2 - 1, 0, reach_);
  const int margin = reach_ - reach;
  cv::Mat1d result;
  cv::copyMakeBorder(sums(spectrum, reach), result, margin, margin, margin, margin, cv::BORDER_CONSTANT,
                     std::nan(""));
  return result;
}

void Autocorrelation::filter(Spectrum& spectrum, const cv::Mat1d& kernel) const {
  const int reach = kernel.rows / 2;
  for_each_part(size_, spectrum.blocks(), [&](int block) {
    std::vector<Parts> lags(reach + 1);
    for (int dx = 0; dx <= reach; ++dx) {
      for (int dy = -reach; dy <= reach; ++dy) {
        // The kernel is even, so -dx doubles dx.
        const double weight = (dx == 0 ? 1 : 2) * kernel(reach + dy, reach + dx);
        const double odd_weight = dx == 0 ? 0 : dy < 0 ? -weight : weight;
        const double* cosines = down_.cosines[std::abs(dy)] + block * lanes;
        const double* sines = down_.sines[std::abs(dy)] + block * lanes;
        STIMFORGE_EACH_LANE(lane) {
          lags[dx].even[lane] += weight * cosines[lane];
          lags[dx].odd[lane] += odd_weight * sines[lane];
        }
      }
    }
    filter_across(spectrum.block(block), size_.width, across_, lags);
  });
}

void Autocorrelation::impose(Spectrum& spectrum, const cv::Mat1d& target) const {
  int reach = std::clamp(std::min(size_.width, size_.height) / 4 - 1, 0, reach_);
  while (std::isnan(target(reach_, reach_ + reach))) --reach;
  const cv::Range window(reach_ - reach, reach_ + reach + 1);
  filter(spectrum, solve_kernel(sums(spectrum, 2 * reach), target(window, window)));
}

}  // namespace stimforge
