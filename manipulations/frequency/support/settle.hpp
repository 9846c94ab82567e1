#pragma once

#include "stimforge/manipulations/degradation/support/levels.hpp"
#include "stimforge/spectral/bins.hpp"

namespace stimforge {

inline constexpr const char* settle_help =
    "If levels would leave 0 to 255: nudge the phases until they fit, and only then lower the contrast; clip "
    "them; or stop. Lowering and clipping are flagged.";

/// Gives a spectrum the wanted amplitudes, in place.
using AmplitudeRule = std::function<void(Spectrum&)>;

struct Settled {
  cv::Mat image;
  /// On all amplitudes but the mean.
  double gain;
};

/// The image of `spectrum`, within 0..255 as `overflow` says. To avoid clipping, it folds what overflows back
/// into range and restores the amplitudes, in turns. Photos take a few. If many are not enough, it lowers the
/// contrast a little with each further one.
Settled settle(Spectrum& spectrum, const RealFft& fft, const AmplitudeRule& restore, Overflow overflow,
               Scene& scene);

}  // namespace stimforge
