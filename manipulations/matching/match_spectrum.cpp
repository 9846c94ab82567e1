#include <opencv2/core.hpp>

#include "stimforge/manipulations/frequency/support/settle.hpp"
#include "stimforge/manipulations/matching/support/amplitudes.hpp"
#include "stimforge/manipulations/matching/support/matching.hpp"
#include "stimforge/manipulations/matching/support/moments.hpp"
#include "stimforge/spectral/channels.hpp"

namespace stimforge {
namespace {

struct MatchSpectrumOptions : MatchOptions {
  SpectrumKind kind = SpectrumKind::full;
  Overflow overflow = Overflow::avoid;
};

/// The amplitudes, followed by the region's mean and deviation.
Measure measure(const Scene& scene, const MatchSpectrumOptions& options, const RegionMasks& region) {
  const cv::Mat gray = isolated_region(lightness_of(scene.image, options.lightness), region);
  Measure both{{}, gray.size()};
  cv::hconcat(Amplitudes(gray.size(), options.kind).of(gray), moments_of(gray, region.readable).as_row(),
              both.values);
  return both;
}

Scene match_spectrum(Scene scene, const MatchSpectrumOptions& options, StepInputs& inputs) {
  const Amplitudes amplitudes(scene.image.size(), options.kind);
  const cv::Mat gray = lightness_of(scene.image, options.lightness);
  const int count = inputs.target.cols - 2;
  const cv::Mat1f wanted = inputs.target.colRange(0, count);
  if (!inputs.region.readable.empty()) {
    // Amplitudes grow with a region's area, so they give only the spectrum's shape. The moments give its
    // scale.
    const cv::Mat shaped = amplitudes.matched(isolated_region(gray, inputs.region), wanted);
    const Moments moments = Moments::from_row(inputs.target.colRange(count, count + 2));
    return with_new_lightness(std::move(scene), options, inputs.region,
                              with_moments(shaped, inputs.region.readable, moments));
  }
  Spectrum spectrum;
  Plane plane = amplitudes.match(gray, wanted, spectrum);
  const auto restore = [&](Spectrum& changed) { amplitudes.impose(wanted, changed); };
  record_gain(settle(spectrum, restore, options.overflow, scene, plane), scene);
  return with_new_lightness(std::move(scene), options, inputs.region, clipped_image({&plane, 1}));
}

}  // namespace

Operator declare_match_spectrum() {
  return declare_matching<MatchSpectrumOptions>(
             "match_spectrum",
             "Gives every image the set's average amplitude spectrum, as SHINE does. This is also the power "
             "equalisation of Geirhos et al. (2018).",
             match_spectrum)
      .choice("kind", &MatchSpectrumOptions::kind, spectrum_kind_names, spectrum_kind_help)
      .choice("overflow", &MatchSpectrumOptions::overflow, overflow_names, settle_help)
      .records({gain_column})
      .measures_set(measure);
}

}  // namespace stimforge
