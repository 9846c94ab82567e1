#pragma once

#include <ostream>
#include <string>

#include <doctest/doctest.h>

#include "stimforge/core/error.hpp"

namespace stimforge::test {

/// The message of the Error that `action` throws, or "" if it throws none.
template <typename Action>
std::string error_of(Action&& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

inline void check_mentions(const std::string& message, std::initializer_list<std::string_view> phrases) {
  for (const std::string_view phrase : phrases) {
    CHECK_MESSAGE(message.find(phrase) != std::string::npos, "'", phrase, "' is not in: ", message);
  }
}

}  // namespace stimforge::test
