#pragma once

namespace stimforge {

// Between sRGB-encoded levels and linear light, both 0..255, a row at a time. `out` may be the input.

void decode_light(const float* encoded, int count, float* out);
void encode_light(const float* linear, int count, float* out);

}  // namespace stimforge
