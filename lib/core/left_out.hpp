#pragma once

#include <string_view>

#include "stimforge/core/error.hpp"

namespace stimforge {

/// Refuses what a CMake option has left out of this build.
[[noreturn]] inline void fail_left_out(std::string_view feature, std::string_view option) {
  fail<FatalError>("this build of stimforge leaves out {}. To have that, build it with -D{}=ON", feature,
                   option);
}

}  // namespace stimforge
