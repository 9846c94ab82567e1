#pragma once

#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace stimforge {

/// Bad data or a failed run. The message is for the user: it names the file and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A request that is wrong whatever the data, such as an unknown flag.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// A failure that the rest of a run could not avoid either, such as a full disk. It ends the run at once.
class FatalError : public Error {
 public:
  using Error::Error;
};

template <typename Kind = Error, typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Kind(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `action`, putting "`where`: " before the message of any Error it throws.
template <typename Action>
decltype(auto) with_context(std::string_view where, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const UsageError& error) {
    fail<UsageError>("{}: {}", where, error.what());
  } catch (const FatalError& error) {
    fail<FatalError>("{}: {}", where, error.what());
  } catch (const Error& error) {
    fail("{}: {}", where, error.what());
  }
}

/// Runs `action`, whose errors are the caller's wrong usage.
template <typename Action>
decltype(auto) as_usage(Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

/// The same, with "`where`: " before the message.
template <typename Action>
decltype(auto) as_usage(std::string_view where, Action&& action) {
  return with_context(where, [&]() -> decltype(auto) { return as_usage(std::forward<Action>(action)); });
}

}  // namespace stimforge
