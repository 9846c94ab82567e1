#include "stimforge/core/clip.hpp"

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {

STIMFORGE_VECTORISED void clip(float* levels, int count) {
  for (int i = 0; i < count; ++i) levels[i] = clipped(levels[i]);
}

}  // namespace stimforge
