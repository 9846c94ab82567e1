#pragma once

#include <any>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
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

template <typename Value>
using Field = std::function<const Value&(const std::any& options)>;

/// These two are compiled once, so that a file with parameters compiles only the way to its fields.
template <typename Value>
Parameter parameter_at(std::string_view name, const Field<Value>& field, std::string_view help,
                       const Limits& limits);
Parameter choice_at(std::string_view name, const std::function<std::size_t(const std::any&)>& get,
                    const std::function<void(std::any&, std::size_t)>& set,
                    const std::vector<std::string>& choices, std::string_view help);

}  // namespace detail

/// A bool, int, double, Length, Frequency, CurvePoints or string field. Its default is the struct's own.
template <typename Options, typename Value>
Parameter make_parameter(std::string_view name, Value Options::* field, std::string_view help,
                         const Limits& limits = {}) {
  return detail::parameter_at<Value>(
      name,
      [field](const std::any& options) -> const Value& {
        return std::any_cast<const Options&>(options).*field;
      },
      help, limits);
}

/// An enum field; `choices` names its values in order.
template <typename Options, typename Enum>
Parameter make_choice(std::string_view name, Enum Options::* field, const std::vector<std::string>& choices,
                      std::string_view help) {
  return detail::choice_at(
      name,
      [field](const std::any& options) {
        return static_cast<std::size_t>(std::any_cast<const Options&>(options).*field);
      },
      [field](std::any& options, std::size_t index) {
        std::any_cast<Options&>(options).*field = static_cast<Enum>(index);
      },
      choices, help);
}

/// "0 to 255", "at least 1" or "".
std::string describe(const Limits& limits);

}  // namespace stimforge
