#pragma once

#include <algorithm>
#include <limits>

#include "support/command.hpp"

namespace stimforge::cli {

/// A number of folds, splits or the like. The library checks its range.
inline std::optional<int> count_of(const Arguments& arguments, const std::string& name) {
  const auto count = arguments.integer(name, 0);
  if (!count) return std::nullopt;
  return static_cast<int>(std::min<std::int64_t>(*count, std::numeric_limits<int>::max()));
}

}  // namespace stimforge::cli
