#pragma once

#include <cmath>
#include <numbers>
#include <utility>

#include "stimforge/core/fast_math.hpp"

namespace stimforge {

/// Two standard normal values from two uniform ones in 0..1, of which the first comes as its logarithm.
[[gnu::always_inline]] inline std::pair<float, float> box_muller(float logarithm, float turn) {
  const float radius = std::sqrt(fast_max(-2 * logarithm, 0));
  const auto [cosine, sine] = unit_vector((turn - 0.5F) * (2 * std::numbers::pi_v<float>));
  return {radius * cosine, radius * sine};
}

}  // namespace stimforge
