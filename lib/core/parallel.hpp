#pragma once

#include <cstddef>
#include <functional>

namespace stimforge {

/// Calls `action` for 0 to `count` - 1 on all threads. If calls throw, the exception of the lowest index is
/// the one rethrown, so that errors do not depend on scheduling either.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& action);

}  // namespace stimforge
