#pragma once
#include <array>

namespace stimforge {

/// Rec. 601, for encoded red, green and blue.
constexpr std::array<float, 3> luma_weights = {0.299F, 0.587F, 0.114F};

// Between sRGB-encoded levels and linear light, both 0..255, a row at a time. `out` may be the input.

void decode_light(const float* encoded, int count, float* out);
void encode_light(const float* linear, int count, float* out);

}  // namespace stimforge
