#pragma once

namespace stimforge {

/// Clips `count` levels to 0..255, in place.
void clip(float* levels, int count);

}  // namespace stimforge
