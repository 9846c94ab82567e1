#pragma once

#include <string>
#include <vector>

#include "stimforge/core/scene.hpp"

namespace stimforge::analysis {

struct Feature {
  std::string name;
  /// NaN where it has no meaning, as for the size of an object that has no mask.
  double value;
};
using Features = std::vector<Feature>;

/// The same features, in the same order, for every scene. All are measured on Rec. 601 gray from 0 to 1; the
/// manual defines each. The first seven are those of Djambazovska et al.
Features measure_features(const Scene& scene);

/// The ends of the names of the energies in each band, and at each orientation.
std::vector<std::string> energy_names();

/// The means of R - G and of (R + G) / 2 - B over the image and over the object, and of the channels' range.
Features color_features(const Scene& scene);

/// The Portilla-Simoncelli statistics of the whole image, flattened.
Features texture_features(const Scene& scene);

}  // namespace stimforge::analysis
