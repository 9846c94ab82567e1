#pragma once

#include <span>

#include "stimforge/core/random.hpp"

namespace stimforge {

// Noise for pixels: far faster than Random's own distributions, and coarser.

/// Between -1 and 1, in 65,536 steps.
void fill_uniform(Random random, std::span<float> values);
/// Standard normal, up to 5.4 deviations from zero.
void fill_gaussian(Random random, std::span<float> values);

}  // namespace stimforge
