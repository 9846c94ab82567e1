#include "stimforge/manipulations/frequency/support/settle.hpp"

#include <cmath>
#include <numeric>

#include "stimforge/core/error.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

/// Mirrors levels at 0 and 255, which converges twice as fast as clipping them. Returns the sum of the
/// squares of their excess.
STIMFORGE_VECTORISED float fold_levels(const float* levels, int count, float* __restrict folded) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; ++i) {
    const float excess = levels[i] - std::min(std::max(levels[i], 0.0F), 255.0F);
    sum += excess * excess;
    folded[i] = levels[i] - 2 * excess;
  }
  return sum;
}

}  // namespace

Settled settle(Spectrum& spectrum, const RealFft& fft, const AmplitudeRule& restore, Overflow overflow,
               Scene& scene) {
  constexpr int rounds_at_full_contrast = 40;
  constexpr double least_gain = 0.1;
  constexpr double gain_step = 0.99;
  const int width = spectrum.size().width;
  Plane image;
  Plane folded;
  folded.reshape(spectrum.size());
  std::vector<double> excess(chunk_count(folded));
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
    fft.inverse(spectrum, image);
    for_each_chunk(image, [&](std::size_t first, int count) {
      excess[first / chunk_values] = fold_levels(image.values() + first, count, folded.values() + first);
    });
    if (accepts_clipping(std::sqrt(std::accumulate(excess.begin(), excess.end(), 0.0) / image.pixels()),
                         overflow, scene)) {
      for_each_chunk(image,
                     [&](std::size_t first, int count) { clip_levels(image.values() + first, count); });
      return {image.to_mat(), gain};
    }
    fft.forward(folded, spectrum);
    restore(spectrum);
  }
  fail("no image within 0 to 255 was found with this spectrum; allow clipping with overflow=clip");
}

}  // namespace stimforge
