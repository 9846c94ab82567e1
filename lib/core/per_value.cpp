#include "stimforge/core/per_value.hpp"

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

STIMFORGE_VECTORISED void to_shares(const uchar* weights, int count, float* __restrict shares) {
  static_assert(255 * (1.0F / 255) == 1);
  for (int x = 0; x < count; ++x) shares[x] = static_cast<float>(weights[x]) * (1.0F / 255);
}

STIMFORGE_VECTORISED void to_color_shares(const uchar* weights, int count, float* __restrict shares) {
  for (int x = 0; x < count; ++x)
    shares[3 * x] = shares[3 * x + 1] = shares[3 * x + 2] = static_cast<float>(weights[x]) * (1.0F / 255);
}

STIMFORGE_VECTORISED void triple(const float* values, int count, float* __restrict out) {
  for (int x = 0; x < count; ++x) out[3 * x] = out[3 * x + 1] = out[3 * x + 2] = values[x];
}

}  // namespace

const float* PerValue::of(const float* per_pixel, int count) {
  if (is_gray_) return per_pixel;
  triple(per_pixel, count, values_.data());
  return values_.data();
}

const float* PerValue::shares_of(const uchar* weights, int count) {
  (is_gray_ ? to_shares : to_color_shares)(weights, count, values_.data());
  return values_.data();
}

}  // namespace stimforge
