#pragma once

#include "stimforge/core/error.hpp"
#include "stimforge/spectral/texture/model.hpp"

namespace stimforge {

/// Refuses what no image could be analysed with.
inline void check_shape(const TextureShape& shape) {
  if (shape.orientations < 2 || shape.orientations > 16)
    fail<UsageError>("orientations must be 2 to 16, not {}", shape.orientations);
  if (shape.neighborhood < 1 || shape.neighborhood > 15 || shape.neighborhood % 2 == 0)
    fail<UsageError>("the neighborhood must be odd and at most 15, not {}", shape.neighborhood);
}

}  // namespace stimforge
