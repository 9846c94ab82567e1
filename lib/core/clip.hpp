#pragma once

namespace stimforge {

/// Clips `count` levels to 0..255, in place.
void clip(float* levels, int count);

/// The sum of the squares of what `clip` would cut off.
float squared_overflow(const float* levels, int count);

}  // namespace stimforge
