#pragma once

#include "stimforge/manipulations/degradation/support/levels.hpp"
#include "stimforge/spectral/bins.hpp"

namespace stimforge {

inline constexpr const char* settle_help =
    "If levels would leave 0 to 255: nudge the phases until they fit, and only then lower the contrast; clip "
    "them; or stop. Lowering and clipping are flagged.";

/// Gives a spectrum the wanted amplitudes, in place.
using AmplitudeRule = std::function<void(Spectrum&)>;

/// Makes `image` from `spectrum`, such that clipping it to 0..255 is as `overflow` allows. To avoid clipping,
/// it folds what overflows back into range and restores the amplitudes, in turns. Photos take a few. If many
/// are not enough, it lowers the contrast a little with each further one. Returns that gain.
double settle(Spectrum& spectrum, const AmplitudeRule& restore, Overflow overflow, Scene& scene,
              Plane& image);

}  // namespace stimforge
