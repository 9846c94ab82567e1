#include <algorithm>
#include <cmath>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/spectral/texture/bands.hpp"
#include "stimforge/spectral/texture/color.hpp"
#include "stimforge/spectral/texture/model.hpp"
#include "stimforge/spectral/texture/moments.hpp"

namespace stimforge {
namespace {

using Statistics = TextureStatistics;

/// How far past its goal a step aims, since later steps undo part of it. For gray images only.
struct Pace {
  /// Of a whole iteration.
  double momentum;
  /// Of the magnitudes' means and covariance.
  double overshoot;
};

/// The first five iterations are the original program's exactly, since papers stop there. Later ones converge
/// faster than the original's; a bolder pace starts to oscillate.
Pace pace_of(int iteration) { return iteration <= 5 ? Pace{0.8, 0} : Pace{0.85, 0.7}; }

double variance_of(const Statistics::Profile& profile) {
  return profile.autocorrelation(profile.autocorrelation.rows / 2, profile.autocorrelation.cols / 2);
}

/// One projection after another, from the coarsest level to the pixels.
class Synthesiser {
 public:
  Synthesiser(const Statistics& texture, cv::Size size)
      : texture_(texture),
        bands_(Pyramid::shared(size, texture.shape.scales, texture.shape.orientations),
               static_cast<int>(texture.channels.size()), texture.shape.neighborhood),
        pyramid_(*bands_.pyramid),
        lowpass_(texture.channels.size()) {}

  /// `image` holds the model's channels. It is replaced by the next estimate.
  void iterate(std::vector<Plane>& image, double overshoot) {
    bands_.decompose(image);
    if (is_color()) impose_residuals();
    for (int level = pyramid_.scales(); level >= 0; --level) {
      if (level < pyramid_.scales()) impose_bands(level, overshoot);
      for (std::size_t channel = 0; channel < image.size(); ++channel)
        rebuild(level, channel, image[channel]);
    }
    for (std::size_t channel = 0; channel < image.size(); ++channel) add_highpass(channel, image[channel]);
    if (is_color()) return impose_colors(image);
    impose_moments(image.front(), texture_.pixels.front().moments, texture_.pixels.front().range);
  }

 private:
  [[nodiscard]] bool is_color() const { return texture_.channels.size() > 1; }

  void impose_residuals() {
    bands_.load_residuals();
    mix(covariance_transform(mean_products(bands_.residuals), texture_.residual_covariance),
        bands_.residuals);
    bands_.store_residuals();
    bands_.load_residuals();
  }

  void impose_bands(int level, double overshoot) {
    const Statistics::Level& target = texture_.levels[level];
    const RealFft& fft = pyramid_[level].fft;
    const bool has_parents = level + 1 < pyramid_.scales();
    if (has_parents) bands_.load_parents(level);
    bands_.load_level(level);

    // The mixture has a mean that is of no use, and is dropped from its spectrum.
    const cv::Mat1d mixture = covariance_transform(bands_.magnitude_covariance(has_parents),
                                                   target.magnitude_covariance, target.magnitude_parents);
    mix(cv::Mat((1 + overshoot) * mixture - overshoot * cv::Mat1d::eye(mixture.size())), bands_.magnitudes,
        has_parents ? bands_.parent_magnitudes : Planes());
    for (std::size_t band = 0; band < bands_.magnitudes.size(); ++band) {
      fft.forward(bands_.magnitudes[band], scratch_);
      scratch_.remove_mean();
      bands_.autocorrelations[level].impose(scratch_, target.magnitude_autocorrelations[band]);
      fft.inverse(scratch_, bands_.magnitudes[band]);
      bands_.restore_phase(
          band, (1 + overshoot) * target.magnitude_means[band] - overshoot * bands_.magnitude_means[band]);
    }

    const Planes reals = bands_.magnitudes;
    if (is_color() || has_parents) {
      const Planes parents = has_parents ? bands_.doubled_parents : bands_.residuals;
      const cv::Mat1d current = mean_products(reals, parents);
      mix(is_color() ? covariance_transform(current, target.real_covariance, target.real_parents)
                     : cross_covariance_transform(current, target.real_parents),
          reals, parents);
    }
    for (std::size_t band = 0; band < reals.size(); ++band) fft.forward(reals[band], bands_.spectra[band]);
  }

  void impose_profile(int level, const Statistics::Profile& target, Spectrum& spectrum, Plane& plane) {
    const double least_variance = is_color() ? 1e-3 : 1e-4 * texture_.pixels.front().moments.variance;
    const bool is_faint = variance_of(target) <= least_variance;
    if (!is_faint) bands_.autocorrelations[level].impose(spectrum, target.autocorrelation);
    pyramid_[level].fft.inverse(spectrum, plane);
    if (is_faint) return rescale(plane, 0, variance_of(target));
    impose_shape(plane, target.skew, target.kurtosis);
  }

  /// The image from `level` down, as pixels in `plane`, and for the next level as a spectrum.
  void rebuild(int level, std::size_t channel, Plane& plane) {
    if (level == pyramid_.scales()) {
      apply_filter(bands_.inputs[channel][level], pyramid_[level].lowpass, scratch_);
    } else {
      const std::size_t orientations = pyramid_.orientations();
      pyramid_.enlarge(level, lowpass_[channel], scratch_);
      pyramid_.add_bands(level, std::span(bands_.spectra).subspan(channel * orientations, orientations),
                         scratch_);
    }
    impose_profile(level, texture_.channels[channel].lowpass[level], scratch_, plane);
    if (level > 0) pyramid_[level].fft.forward(plane, lowpass_[channel]);
  }

  /// The highpass residual is only ever reduced.
  void add_highpass(std::size_t channel, Plane& image) {
    apply_filter(bands_.images[channel], pyramid_[0].highpass, scratch_);
    const double variance = mean_square(scratch_);
    const double target = texture_.channels[channel].highpass_variance;
    apply_filter(scratch_, pyramid_[0].highpass, scratch_);
    Plane& highpass = bands_.cosines.front();
    pyramid_[0].fft.inverse(scratch_, highpass);
    mix((cv::Mat1d(1, 2) << 1, variance > target ? std::sqrt(target / variance) : 1), {&image, 1},
        {&highpass, 1});
  }

  void impose_colors(std::vector<Plane>& image) {
    for (std::size_t channel = 0; channel < image.size(); ++channel) {
      const Statistics::Profile& whole = texture_.channels[channel].whole;
      pyramid_[0].fft.forward(image[channel], scratch_);
      scratch_.remove_mean();
      impose_profile(0, whole, scratch_, image[channel]);
    }
    const int count = static_cast<int>(image.size());
    mix(covariance_transform(mean_products(image), cv::Mat1d::eye(count, count)), image);
    std::vector<Plane> rgb = split_planes(from_channels(merge_planes(image), texture_));
    for (std::size_t channel = 0; channel < rgb.size(); ++channel) {
      impose_moments(rgb[channel], texture_.pixels[channel].moments, texture_.pixels[channel].range);
    }
    image = split_planes(to_channels(merge_planes(rgb), texture_));
  }

  const Statistics& texture_;
  Bands bands_;
  const Pyramid& pyramid_;
  std::vector<Spectrum> lowpass_;
  Spectrum scratch_;
};

}  // namespace

cv::Mat texture_noise(const TextureStatistics& texture, cv::Size size, Random random) {
  cv::Mat noise(size, CV_32FC(static_cast<int>(texture.channels.size())));
  random.fill_normal({noise.ptr<float>(), noise.total() * noise.channels()});
  const Moments& moments = texture.pixels.front().moments;
  if (noise.channels() == 1) noise.convertTo(noise, CV_32F, std::sqrt(moments.variance), moments.mean);
  return from_channels(noise, texture);
}

cv::Mat synthesize_texture(const TextureStatistics& texture, const Random& random,
                           const SynthesisOptions& options) {
  const cv::Mat start =
      options.start.empty() ? texture_noise(texture, texture.size, random) : to_float(options.start);
  const int channels = texture.color_basis.empty() ? 1 : 3;
  const bool keeps = !options.keep.empty();
  if (start.channels() != channels)
    fail("the start image has {} channels, but the texture has {}", start.channels(), channels);
  if (keeps && (options.keep.size() != start.size() || options.keep.channels() != channels ||
                options.keep_weight.size() != start.size() || options.keep_weight.type() != CV_8UC1)) {
    fail("the image to keep and its 8-bit weight must be {}x{}, with the texture's channels", start.cols,
         start.rows);
  }
  if (most_scales(start.size()) < texture.shape.scales)
    fail("{}x{} is too small for {} scales", start.cols, start.rows, texture.shape.scales);

  const cv::Mat kept = keeps ? to_channels(to_float(options.keep), texture) : cv::Mat();
  std::vector<Plane> image = split_planes(to_channels(start, texture));
  const bool is_gray = image.size() == 1;
  std::vector<Plane> previous = is_gray ? split_planes(to_channels(start, texture)) : std::vector<Plane>();
  Synthesiser synthesiser(texture, start.size());
  const auto record_error = [&] {
    if (options.errors == nullptr) return;
    options.errors->push_back(texture_error(
        analyze_texture(from_channels(merge_planes(image), texture), {texture.shape}), texture));
  };
  record_error();
  for (int iteration = 1; iteration <= options.iterations; ++iteration) {
    synthesiser.iterate(image, is_gray ? pace_of(iteration).overshoot : 0);
    if (keeps) image = split_planes(blend(kept, merge_planes(image), options.keep_weight));
    record_error();
    if (!is_gray || iteration == options.iterations) continue;
    const double momentum = pace_of(iteration + 1).momentum;
    mix((cv::Mat1d(1, 2) << -momentum, 1 + momentum), previous, image);
    std::swap(previous, image);
  }
  return from_channels(merge_planes(image), texture);
}

}  // namespace stimforge
