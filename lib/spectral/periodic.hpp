#pragma once

#include "stimforge/spectral/fft.hpp"

namespace stimforge {

/// The image less the smooth field that explains the jumps between its opposite borders (Moisan 2011).
Plane periodic_component(const Plane& image, const RealFft& fft);

}  // namespace stimforge
