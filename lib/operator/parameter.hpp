#pragma once

#include <any>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "stimforge/core/frequency.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/core/units.hpp"
#include "stimforge/operator/curve.hpp"

namespace stimforge {

/// The values a number may take, ends included. For a length or a frequency it bounds the number, whatever
/// the unit.
struct Limits {
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  std::string unit = {};
};

/// One field of an options struct, described well enough to parse, print and document it.
struct Parameter {
  std::string name;
  /// "boolean", "integer", "number", "length", "frequency", "curve", "text" or "choice".
  std::string type;
  std::string help;
  Limits limits;
  std::vector<std::string> choices;
  std::function<void(std::any& options, std::string_view text)> assign;
  std::function<std::string(const std::any& options)> print;
  /// Of a curve: what its two columns are called in a table.
  std::vector<std::string> columns = {};
};

namespace detail {

template <typename Value>
inline constexpr const char* type_name = std::is_same_v<Value, bool>          ? "boolean"
                                         : std::is_same_v<Value, int>         ? "integer"
                                         : std::is_same_v<Value, double>      ? "number"
                                         : std::is_same_v<Value, Length>      ? "length"
                                         : std::is_same_v<Value, Frequency>   ? "frequency"
                                         : std::is_same_v<Value, CurvePoints> ? "curve"
                                                                              : "text";

void parse_value(std::string_view text, const Limits& limits, bool& value);
void parse_value(std::string_view text, const Limits& limits, int& value);
void parse_value(std::string_view text, const Limits& limits, double& value);
void parse_value(std::string_view text, const Limits& limits, Length& value);
void parse_value(std::string_view text, const Limits& limits, Frequency& value);
void parse_value(std::string_view text, const Limits& limits, CurvePoints& value);
void parse_value(std::string_view text, const Limits& limits, std::string& value);

std::string print_value(bool value);
std::string print_value(int value);
std::string print_value(double value);
std::string print_value(const Length& value);
std::string print_value(const Frequency& value);
std::string print_value(const CurvePoints& value);
std::string print_value(const std::string& value);

}  // namespace detail

/// A bool, int, double, Length, Frequency or string field. Its default is the struct's own.
template <typename Options, typename Value>
Parameter make_parameter(std::string name, Value Options::* field, std::string help,
                         const Limits& limits = {}) {
  return {std::move(name),
          detail::type_name<Value>,
          std::move(help),
          limits,
          {},
          [=](std::any& options, std::string_view text) {
            detail::parse_value(text, limits, std::any_cast<Options&>(options).*field);
          },
          [=](const std::any& options) {
            return detail::print_value(std::any_cast<const Options&>(options).*field);
          }};
}

/// An enum field; `choices` names its values in order.
template <typename Options, typename Enum>
Parameter make_choice(std::string name, Enum Options::* field, const std::vector<std::string>& choices,
                      std::string help) {
  return {std::move(name),
          "choice",
          std::move(help),
          {},
          choices,
          [=](std::any& options, std::string_view text) {
            std::any_cast<Options&>(options).*field = static_cast<Enum>(parse_choice(text, choices));
          },
          [=](const std::any& options) {
            return choices.at(static_cast<std::size_t>(std::any_cast<const Options&>(options).*field));
          }};
}

/// "0 to 255", "at least 1" or "".
std::string describe(const Limits& limits);

}  // namespace stimforge
