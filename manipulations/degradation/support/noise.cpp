#include "stimforge/manipulations/degradation/support/noise.hpp"

#include <cmath>
#include <numbers>

#include <opencv2/core.hpp>

#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/matching/support/moments.hpp"
#include "stimforge/spectral/bins.hpp"

namespace stimforge {
namespace {

constexpr float middle = 127.5;

STIMFORGE_VECTORISED void add_noise(const float* levels, const float* noise, int count,
                                    bool is_shared_by_three, float gain, float scale, float* __restrict out) {
  const float offset = middle * (1 - gain);
  if (!is_shared_by_three) {
    for (int i = 0; i < count; ++i) out[i] = gain * levels[i] + (offset + scale * noise[i]);
    return;
  }
  for (int x = 0; x < count; ++x) {
    for (int i = 3 * x; i < 3 * x + 3; ++i) out[i] = gain * levels[i] + (offset + scale * noise[x]);
  }
}

}  // namespace

Scene with_noise(Scene scene, const NoiseOptions& options, const RegionMasks& region,
                 const NoiseRows& noise) {
  const cv::Mat image = scene.image(region.bounds);
  const bool is_shared = image.channels() == 3 && !options.color;
  std::vector<float> values(static_cast<std::size_t>(image.cols) * (is_shared ? 1 : image.channels()));
  return with_rows_in_range(std::move(scene), region.bounds, region, options.overflow,
                            [&](int y, float gain, float* row) {
                              noise(y, values);
                              add_noise(image.ptr<float>(y), values.data(), static_cast<int>(values.size()),
                                        is_shared, gain, static_cast<float>(255 * options.amount), row);
                            });
}

cv::Mat power_law_noise(cv::Size size, double exponent, const Random& random) {
  const Bins bins(fast_fft_size(size));
  const int width = bins.size().width;
  Plane plane;
  RealFft(bins.size())
      .inverse(
          bins.blocks(),
          [&](int block, ComplexLanes* line) {
            random.stream(block).fill_normal(
                {reinterpret_cast<float*>(line), 2 * static_cast<std::size_t>(bins.count())});
            cv::Mat1f gains = bins.squared_frequencies(block);
            if (block == 0) gains(0) = 1;
            cv::pow(gains, -exponent / 2, gains);
            if (block == 0) gains(0) = 0;
            // A row that is its own mirror image loses its imaginary half.
            const Lanes counts = Spectrum::multiplicity(bins.size().height, block);
            for (int lane = 0; lane < lanes; ++lane) {
              for (int x = 0; x < width && counts[lane] == 1; ++x)
                gains(x * lanes + lane) *= std::numbers::sqrt2_v<float>;
            }
            multiply_bins(line, gains[0], width, line);
          },
          plane);
  const cv::Mat noise = plane.to_mat()(cv::Rect({}, size));
  const auto [mean, deviation] = moments_of(noise);
  return deviation > 0 ? scaled(noise, 1 / deviation, -mean / deviation) : scaled(noise, 0, 0);
}

}  // namespace stimforge
