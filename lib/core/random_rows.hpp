#pragma once

#include <span>

#include "stimforge/core/random.hpp"

namespace stimforge {

/// Uniform between -1 and 1 in 65,536 steps, many times faster than one value at a time.
void fill_uniform(Random random, std::span<float> values);

}  // namespace stimforge
