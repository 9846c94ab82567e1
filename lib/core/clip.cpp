#include "stimforge/core/clip.hpp"

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

STIMFORGE_VECTORISED void clip_vectorised(float* levels, int count) {
  for (int i = 0; i < count; ++i) levels[i] = clipped(levels[i]);
}

STIMFORGE_VECTORISED float squared_overflow_vectorised(const float* levels, int count) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; ++i) sum += (levels[i] - clipped(levels[i])) * (levels[i] - clipped(levels[i]));
  return sum;
}

}  // namespace

void clip(float* levels, int count) { clip_vectorised(levels, count); }

float squared_overflow(const float* levels, int count) { return squared_overflow_vectorised(levels, count); }

}  // namespace stimforge
