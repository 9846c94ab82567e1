#pragma once

#include <span>

namespace stimforge {

using Lines = std::span<const float* const>;

/// The weighted sum of lines of `width` values, added in their order. `out` is none of them.
void mix_lines(Lines lines, const float* weights, int width, float* out);
/// The same for an odd number of lines whose weights read alike from both ends, added from the middle
/// outwards.
void mix_symmetric_lines(Lines lines, const float* weights, int width, float* out);

}  // namespace stimforge
