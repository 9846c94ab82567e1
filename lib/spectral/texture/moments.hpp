#pragma once

#include "stimforge/spectral/plane.hpp"
#include "stimforge/spectral/texture/model.hpp"

namespace stimforge {

Moments measure_moments(const Plane& plane);

/// Sets the mean and the variance.
void rescale(Plane& plane, double mean, double variance);

/// Moves the skew and then the kurtosis to the target's along their gradients, as far as they can go, keeping
/// the mean and the variance.
void impose_shape(Plane& plane, double skew, double kurtosis);

/// The same, then sets the target's mean and variance, and clips.
void impose_moments(Plane& plane, const Moments& target, ValueRange range = {});

}  // namespace stimforge
