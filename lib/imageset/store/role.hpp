#pragma once

#include <algorithm>

#include "stimforge/imageset/recipe.hpp"

namespace stimforge {

/// A manifest has this column if any condition is no sample, so that a set can be exported without the
/// operators that made it.
inline constexpr const char* role_column = "role";
inline constexpr const char* mask_role = "mask";

/// A mask that fills only the context or the object leaves a sample.
inline bool is_backward_mask(const Condition& condition) {
  return std::ranges::any_of(condition.chain, [](const Step& step) {
    return step.op->role == Role::mask && step.settings.region == Region::image;
  });
}

}  // namespace stimforge
