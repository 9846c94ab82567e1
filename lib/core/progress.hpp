#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace stimforge {

/// How long work reports back, since the library never prints. Calls never overlap, but may come from any
/// thread. A callback cancels the work by throwing.
struct Progress {
  std::function<void(std::size_t done, std::size_t total)> advance = [](std::size_t, std::size_t) {};
  std::function<void(const std::string& message)> note = [](const std::string&) {};
};

}  // namespace stimforge
