#pragma once

#include <optional>
#include <string>
#include <vector>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/operator/parameter.hpp"

namespace stimforge::python {

/// A function's keyword arguments. None leaves a field as it is, so that defaults are written only in C++.
class Options {
 public:
  explicit Options(nb::kwargs given) : given_(std::move(given)) {}

  /// Returns whether it was given.
  template <typename Value>
  bool read(const char* name, Value& field) const {
    const nb::object value = given_[name];
    if (value.is_none()) return false;
    if (nb::try_cast(value, field)) return true;
    throw nb::type_error(fmt::format("{} cannot be {}", name, nb::repr(value).c_str()).c_str());
  }

  bool read(const char* name, int& field, const Limits& limits) const {
    if (!read(name, field)) return false;
    if (field >= limits.least && field <= limits.most) return true;
    fail<UsageError>("{} is {}, but must be {}", name, field, describe(limits));
  }

  /// `choices` names the enumerators, in order.
  template <typename Enum>
  bool choose(const char* name, Enum& field, const std::vector<std::string>& choices) const {
    std::string text;
    if (!read(name, text)) return false;
    field = static_cast<Enum>(as_usage(name, [&] { return parse_choice(text, choices); }));
    return true;
  }

 private:
  nb::kwargs given_;
};

}  // namespace stimforge::python
