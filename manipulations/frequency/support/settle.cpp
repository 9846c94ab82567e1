#include "stimforge/manipulations/frequency/support/settle.hpp"

#include <cmath>
#include <numeric>

#include "stimforge/core/error.hpp"
#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/spectral/channels.hpp"

namespace stimforge {
namespace {

STIMFORGE_VECTORISED float squared_overflow(const float* levels, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; ++i) sum += (levels[i] - clipped(levels[i])) * (levels[i] - clipped(levels[i]));
  return sum;
}

/// Mirrors levels at 0 and 255, which converges twice as fast as clipping them.
STIMFORGE_VECTORISED void fold(float* levels, int count) {
  for (int i = 0; i < count; ++i) levels[i] = 2 * clipped(levels[i]) - levels[i];
}

double clipping_of(const Plane& image) {
  std::vector<double> sums(chunk_count(image));
  for_each_chunk(image, [&](std::size_t first, int count) {
    sums[first / chunk_values] = squared_overflow(image.values() + first, count);
  });
  return std::sqrt(std::accumulate(sums.begin(), sums.end(), 0.0) / image.pixels());
}

}  // namespace

double settle(Spectrum& spectrum, const AmplitudeRule& restore, Overflow overflow, Scene& scene,
              Plane& image) {
  constexpr int rounds_at_full_contrast = 40;
  constexpr double least_gain = 0.1;
  constexpr double gain_step = 0.99;
  const int width = spectrum.size().width;
  const auto fft = fft_for(spectrum.size());
  double gain = 1;
  for (int round = 0; gain > least_gain; ++round) {
    if (round >= rounds_at_full_contrast) {
      const float mean = spectrum.block(0)->re[0];
      const std::vector<float> gains(static_cast<std::size_t>(width) * lanes,
                                     static_cast<float>(gain *= gain_step));
      for (int block = 0; block < spectrum.blocks(); ++block)
        multiply_bins(spectrum.block(block), gains.data(), width, spectrum.block(block));
      spectrum.block(0)->re[0] = mean;
    }
    fft->inverse(spectrum, image);
    if (accepts_clipping(clipping_of(image), overflow, scene)) return gain;
    for_each_chunk(image, [&](std::size_t first, int count) { fold(image.values() + first, count); });
    fft->forward(image, spectrum);
    restore(spectrum);
  }
  fail("no image within 0 to 255 was found with this spectrum; allow clipping with overflow=clip");
}

}  // namespace stimforge
