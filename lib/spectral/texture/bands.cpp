#include "stimforge/spectral/texture/bands.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <opencv2/core.hpp>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

/// Stands in for a magnitude of zero as a divisor, where the dividend is zero too.
constexpr float tiny = 1e-15F;

STIMFORGE_VECTORISED double to_polar(float* real_to_cosine, float* imaginary_to_magnitude, int count) {
  Lanes sums{};
  for (int first = 0; first < count; first += lanes) {
    STIMFORGE_EACH_SUM(lane) {
      const float re = real_to_cosine[first + lane];
      const float im = imaginary_to_magnitude[first + lane];
      const float magnitude = std::sqrt(re * re + im * im);
      real_to_cosine[first + lane] = re / std::max(magnitude, tiny);
      sums[lane] += imaginary_to_magnitude[first + lane] = magnitude;
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

STIMFORGE_VECTORISED double double_phase(float* real, float* imaginary, float* magnitudes, int count) {
  Lanes sums{};
  for (int first = 0; first < count; first += lanes) {
    STIMFORGE_EACH_SUM(lane) {
      const float re = real[first + lane];
      const float im = imaginary[first + lane];
      const float magnitude = std::sqrt(re * re + im * im);
      const float inverse = 1 / std::max(magnitude, tiny);
      real[first + lane] = (im * im - re * re) * inverse;
      imaginary[first + lane] = 2 * re * im * inverse;
      sums[lane] += magnitudes[first + lane] = magnitude;
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

STIMFORGE_VECTORISED void to_real(float* __restrict magnitudes, const float* cosines, float offset,
                                  int count) {
  for (int i = 0; i < count; ++i) magnitudes[i] = std::max(magnitudes[i] + offset, 0.0F) * cosines[i];
}

template <typename Sum>
double mean_over(const Plane& plane, const Sum& sum) {
  std::vector<double> chunks(chunk_count(plane));
  for_each_chunk(plane,
                 [&](std::size_t first, int count) { chunks[first / chunk_values] = sum(first, count); });
  return std::accumulate(chunks.begin(), chunks.end(), 0.0) / plane.pixels();
}

/// result(y, x) = image(y + shift.y, x + shift.x), around the edges.
cv::Mat shifted(const cv::Mat& image, cv::Point shift) {
  const int margin = std::abs(shift.x + shift.y);
  cv::Mat wrapped;
  cv::copyMakeBorder(image, wrapped, margin, margin, margin, margin, cv::BORDER_WRAP | cv::BORDER_ISOLATED);
  return wrapped({shift + cv::Point(margin, margin), image.size()});
}

}  // namespace

Bands::Bands(std::shared_ptr<const Pyramid> filters, int channels, int neighborhood)
    : pyramid(std::move(filters)),
      images(channels),
      inputs(channels),
      magnitudes(channels * pyramid->orientations()),
      magnitude_means(magnitudes.size()),
      cosines(magnitudes.size()),
      parent_magnitudes(magnitudes.size()),
      parent_means(magnitudes.size()),
      doubled_parents(2 * magnitudes.size()),
      residuals(channels * residual_copies),
      spectra(magnitudes.size()) {
  for (int level = 0; level <= pyramid->scales(); ++level)
    autocorrelations.emplace_back((*pyramid)[level].size, neighborhood / 2);
  // The coarse levels use the start of the same memory, which keeps more of the work in cache.
  for (auto* planes : {&magnitudes, &cosines, &parent_magnitudes, &doubled_parents}) {
    for (Plane& plane : *planes) plane.reshape((*pyramid)[0].size);
  }
  for (Spectrum& spectrum : spectra) spectrum.reshape((*pyramid)[0].size);
}

void Bands::decompose(Planes image) {
  for (std::size_t channel = 0; channel < images.size(); ++channel) {
    (*pyramid)[0].fft.forward(image[channel], images[channel]);
    images[channel].remove_mean();
    pyramid->split(images[channel], inputs[channel]);
  }
}

void Bands::load_level(int level) {
  const std::size_t orientations = pyramid->orientations();
  for (std::size_t band = 0; band < magnitudes.size(); ++band) {
    pyramid->complex_band(level, band % orientations, inputs[band / orientations][level], cosines[band],
                          magnitudes[band]);
    magnitude_means[band] = mean_over(magnitudes[band], [&](std::size_t first, int count) {
      return to_polar(cosines[band].values() + first, magnitudes[band].values() + first, count);
    });
  }
}

void Bands::load_parents(int level) {
  for (std::size_t band = 0; band < magnitudes.size(); ++band) {
    Plane& real = doubled_parents[band];
    Plane& imaginary = doubled_parents[magnitudes.size() + band];
    pyramid->enlarged_band(level, band % pyramid->orientations(), spectra[band], real, imaginary);
    parent_magnitudes[band].reshape(real.size());
    parent_means[band] = mean_over(real, [&](std::size_t first, int count) {
      return double_phase(real.values() + first, imaginary.values() + first,
                          parent_magnitudes[band].values() + first, count);
    });
  }
}

cv::Point Bands::residual_shift(int copy) const {
  const std::array<cv::Point, residual_copies> neighbours = {{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
  // The colour model looks two pixels away.
  return neighbours[copy] * (images.size() > 1 ? 2 : 1);
}

void Bands::load_residuals() {
  const int level = pyramid->scales() - 1;
  Spectrum spectrum;
  Plane enlarged;
  for (std::size_t channel = 0; channel < images.size(); ++channel) {
    pyramid->enlarge(level, inputs[channel].back(), spectrum);
    (*pyramid)[level].fft.inverse(spectrum, enlarged);
    const cv::Mat image = enlarged.to_mat();
    for (int copy = 0; copy < residual_copies; ++copy)
      residuals[channel * residual_copies + copy] = Plane(shifted(image, residual_shift(copy)));
  }
}

void Bands::store_residuals() {
  const int level = pyramid->scales() - 1;
  Spectrum spectrum;
  for (std::size_t channel = 0; channel < images.size(); ++channel) {
    cv::Mat mean = cv::Mat::zeros((*pyramid)[level].size, CV_32FC1);
    for (int copy = 0; copy < residual_copies; ++copy) {
      mean += shifted(residuals[channel * residual_copies + copy].to_mat(), -residual_shift(copy)) /
              residual_copies;
    }
    (*pyramid)[level].fft.forward(Plane(mean), spectrum);
    pyramid->reduce(level, spectrum, inputs[channel].back());
  }
}

cv::Mat1d Bands::magnitude_covariance(bool with_parents) {
  std::vector<double> means = magnitude_means;
  if (with_parents) means.insert(means.end(), parent_means.begin(), parent_means.end());
  const cv::Mat column(static_cast<int>(means.size()), 1, CV_64F, means.data());
  return cv::Mat(mean_products(magnitudes, with_parents ? parent_magnitudes : Planes()) -
                 column * column.t());
}

void Bands::restore_phase(std::size_t band, double offset) {
  for_each_chunk(magnitudes[band], [&](std::size_t first, int count) {
    to_real(magnitudes[band].values() + first, cosines[band].values() + first, static_cast<float>(offset),
            count);
  });
}

}  // namespace stimforge
