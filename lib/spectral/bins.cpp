#include "stimforge/spectral/bins.hpp"

#include <algorithm>
#include <cmath>

#include "stimforge/core/simd.hpp"
#include "stimforge/spectral/lane_fft.hpp"

namespace stimforge {
namespace {

STIMFORGE_VECTORISED void add_squares(const float* across, const Lanes down, int width,
                                      float* __restrict out) {
  for (int x = 0; x < width; ++x) {
    STIMFORGE_EACH_LANE(lane)
    out[x * lanes + lane] = across[x * lanes + lane] * across[x * lanes + lane] + down[lane] * down[lane];
  }
}

STIMFORGE_VECTORISED void multiply_bins_vectorised(const ComplexLanes* bins, const float* gains, int width,
                                                   ComplexLanes* out) {
  for (int x = 0; x < width; ++x) {
    STIMFORGE_EACH_LANE(lane) {
      out[x].re[lane] = bins[x].re[lane] * gains[x * lanes + lane];
      out[x].im[lane] = bins[x].im[lane] * gains[x * lanes + lane];
    }
  }
}

STIMFORGE_VECTORISED void take_amplitudes_vectorised(const ComplexLanes* bins, int width, float* amplitudes) {
  for (int x = 0; x < width; ++x) {
    STIMFORGE_EACH_LANE(lane) {
      amplitudes[x * lanes + lane] =
          std::sqrt(bins[x].re[lane] * bins[x].re[lane] + bins[x].im[lane] * bins[x].im[lane]);
    }
  }
}

STIMFORGE_VECTORISED void impose_amplitudes_vectorised(const ComplexLanes* bins, const float* amplitudes,
                                                       int width, ComplexLanes* out) {
  for (int x = 0; x < width; ++x) {
    STIMFORGE_EACH_LANE(lane) {
      const float re = bins[x].re[lane];
      const float im = bins[x].im[lane];
      const float gain = amplitudes[x * lanes + lane] / std::sqrt(re * re + im * im + 1e-30F);
      out[x].re[lane] = gain * re;
      out[x].im[lane] = gain * im;
    }
  }
}

}  // namespace

Bins::Bins(cv::Size size) : size_(size), across_(1, count()) {
  for (int x = 0; x < size.width; ++x)
    std::fill_n(&across_(x * lanes), lanes, static_cast<float>(signed_frequency(x, size.width)) / size.width);
}

Lanes Bins::lane_frequencies(int block) const {
  Lanes frequencies{};
  for (int lane = 0; lane < lanes; ++lane)
    frequencies[lane] = static_cast<float>(block * lanes + lane) / size_.height;
  return frequencies;
}

cv::Mat1f Bins::down(int block) const {
  const Lanes frequencies = lane_frequencies(block);
  cv::Mat1f row(1, count());
  for (int x = 0; x < size_.width; ++x) std::ranges::copy(frequencies, row[0] + x * lanes);
  return row;
}

cv::Mat1f Bins::squared_frequencies(int block) const {
  cv::Mat1f row(1, count());
  add_squares(across_[0], lane_frequencies(block), size_.width, row[0]);
  return row;
}

cv::Size fast_fft_size(cv::Size size) { return {fast_length(size.width, 4), fast_length(size.height, 4)}; }

void multiply_bins(const ComplexLanes* bins, const float* gains, int width, ComplexLanes* out) {
  multiply_bins_vectorised(bins, gains, width, out);
}

void take_amplitudes(const ComplexLanes* bins, int width, float* amplitudes) {
  take_amplitudes_vectorised(bins, width, amplitudes);
}

void impose_amplitudes(const ComplexLanes* bins, const float* amplitudes, int width, ComplexLanes* out) {
  impose_amplitudes_vectorised(bins, amplitudes, width, out);
}

}  // namespace stimforge
