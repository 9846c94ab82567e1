#pragma once

#include <string_view>
#include <system_error>

#include "stimforge/io/file.hpp"

namespace stimforge {

[[noreturn]] void fail_to_read(const Path& path, std::error_code code);
/// A FatalError unless this one file is at fault, since the next would fail too: the disk is full, or the
/// folder read-only.
[[noreturn]] void fail_to_write(const Path& path, std::error_code code, std::string_view action = "write");

/// These turn the system's failures into errors that name the file.
template <typename Action>
auto while_reading(const Path& path, Action action) try {
  return action();
} catch (const std::system_error& error) {
  fail_to_read(path, error.code());
}

template <typename Action>
auto while_writing(const Path& path, Action action) try {
  return action();
} catch (const std::system_error& error) {
  fail_to_write(path, error.code());
}

}  // namespace stimforge
