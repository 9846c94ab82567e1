#pragma once

#include "stimforge/manipulations/color/support/lightness.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {

struct MatchOptions {
  Lightness lightness = Lightness::luma;
};

/// A declaration with the regions and the parameter that all matching takes.
template <typename Options>
Declaration<Options> declare_matching(std::string name, std::string purpose,
                                      typename Declaration<Options>::Function function) {
  return Declaration<Options>(std::move(name), std::move(purpose), std::move(function))
      .regions({Region::image, Region::object, Region::context})
      .template choice<Lightness>(
          "lightness", &Options::lightness, {"luma", "luminance", "value"},
          "The channel of a colour image to work on: Rec. 601 gray, CIE luminance and so L*, or HSV's V.");
}

inline Scene with_new_lightness(Scene scene, const MatchOptions& options, const RegionMasks& region,
                                const cv::Mat& lightness) {
  scene.image = with_lightness(scene.image, lightness, options.lightness);
  // The ground on its own would be mapped in another way than it is here.
  if (region.region != Region::object) scene.ground.release();
  return scene;
}

}  // namespace stimforge
