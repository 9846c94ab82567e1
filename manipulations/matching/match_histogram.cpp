#include "stimforge/manipulations/matching/support/histogram.hpp"
#include "stimforge/manipulations/matching/support/matching.hpp"
#include "stimforge/manipulations/matching/support/moments.hpp"

namespace stimforge {
namespace {

Measure measure(const Scene& scene, const MatchOptions& options, const RegionMasks& region) {
  return {level_shares(lightness_of(scene.image, options.lightness), region.readable)};
}

Scene match_histogram(Scene scene, const MatchOptions& options, StepInputs& inputs) {
  const cv::Mat gray = lightness_of(scene.image, options.lightness);
  return with_new_lightness(std::move(scene), options, inputs.region,
                            with_histogram(gray, readable_pixels(inputs.region), inputs.target));
}

}  // namespace

Operator declare_match_histogram() {
  return declare_matching<MatchOptions>(
             "match_histogram",
             "Gives every image exactly the set's average histogram, as SHINE's histMatch does.",
             match_histogram)
      .measures_set(measure);
}

}  // namespace stimforge
