#include "stimforge/core/light.hpp"

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

// Both curves are straight below a threshold.

STIMFORGE_VECTORISED void decode_light_vectorised(const float* encoded, int count, float* out) {
  constexpr float knee = 0.04045F * 255;
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    const float curve =
        255 * fast_pow(fast_max(encoded[i], knee) * (1 / (255 * 1.055F)) + 0.055F / 1.055F, 2.4F);
    out[i] = encoded[i] > knee ? curve : encoded[i] * (1 / 12.92F);
  }
}

STIMFORGE_VECTORISED void encode_light_vectorised(const float* linear, int count, float* out) {
  constexpr float knee = 0.0031308F * 255;
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    const float curve =
        255 * 1.055F * fast_pow(fast_max(linear[i], knee) * (1.0F / 255), 1 / 2.4F) - 255 * 0.055F;
    out[i] = linear[i] > knee ? curve : linear[i] * 12.92F;
  }
}

}  // namespace

void decode_light(const float* encoded, int count, float* out) {
  decode_light_vectorised(encoded, count, out);
}

void encode_light(const float* linear, int count, float* out) { encode_light_vectorised(linear, count, out); }

}  // namespace stimforge
