#include "stimforge/operator/parameter.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {
namespace {

void check_limits(std::string_view text, double value, const Limits& limits) {
  if (value < limits.least || value > limits.most)
    fail("{} is out of range: it must be {}", text, describe(limits));
}

template <typename Value>
constexpr const char* type_name = std::is_same_v<Value, bool>          ? "boolean"
                                  : std::is_same_v<Value, int>         ? "integer"
                                  : std::is_same_v<Value, double>      ? "number"
                                  : std::is_same_v<Value, Length>      ? "length"
                                  : std::is_same_v<Value, Frequency>   ? "frequency"
                                  : std::is_same_v<Value, CurvePoints> ? "curve"
                                                                       : "text";

}  // namespace

std::string describe(const Limits& limits) {
  if (std::isinf(limits.least)) return std::isinf(limits.most) ? "" : fmt::format("at most {}", limits.most);
  if (std::isinf(limits.most)) return fmt::format("at least {}", limits.least);
  return fmt::format("{} to {}", limits.least, limits.most);
}

namespace detail {

void parse_value(std::string_view text, const Limits& /*limits*/, bool& value) {
  const auto truth = parse_truth(text);
  if (!truth) fail("'{}' is not true or false", text);
  value = *truth;
}

void parse_value(std::string_view text, const Limits& limits, int& value) {
  const auto number = parse_integer(text);
  if (!number) fail("'{}' is not a whole number", text);
  check_limits(text, static_cast<double>(*number), limits);
  check_limits(text, static_cast<double>(*number),
               {std::numeric_limits<int>::min(), std::numeric_limits<int>::max()});
  value = static_cast<int>(*number);
}

void parse_value(std::string_view text, const Limits& limits, double& value) {
  const auto number = parse_number(text);
  if (!number) fail("'{}' is not a number", text);
  check_limits(text, *number, limits);
  value = *number;
}

void parse_value(std::string_view text, const Limits& limits, Length& value) {
  value = parse_length(text);
  check_limits(text, value.value, limits);
}

void parse_value(std::string_view text, const Limits& limits, Frequency& value) {
  value = parse_frequency(text);
  check_limits(text, value.value, limits);
}

void parse_value(std::string_view text, const Limits& /*limits*/, CurvePoints& value) {
  value = parse_curve(text);
}

void parse_value(std::string_view text, const Limits& /*limits*/, std::string& value) { value = text; }

std::string print_value(bool value) { return value ? "true" : "false"; }
std::string print_value(int value) { return std::to_string(value); }
std::string print_value(double value) { return fmt::format("{}", value); }
std::string print_value(const Length& value) { return to_string(value); }
std::string print_value(const Frequency& value) { return to_string(value); }
std::string print_value(const CurvePoints& value) { return to_string(value); }
std::string print_value(const std::string& value) { return value; }

template <typename Value>
Parameter parameter_at(std::string_view name, const Field<Value>& field, std::string_view help,
                       const Limits& limits) {
  return {std::string(name),
          type_name<Value>,
          std::string(help),
          limits,
          {},
          // The field lies in `options`, which may be changed.
          [=](std::any& options, std::string_view text) {
            parse_value(text, limits, const_cast<Value&>(field(options)));
          },
          [=](const std::any& options) { return print_value(field(options)); }};
}

template Parameter parameter_at(std::string_view, const Field<bool>&, std::string_view, const Limits&);
template Parameter parameter_at(std::string_view, const Field<int>&, std::string_view, const Limits&);
template Parameter parameter_at(std::string_view, const Field<double>&, std::string_view, const Limits&);
template Parameter parameter_at(std::string_view, const Field<Length>&, std::string_view, const Limits&);
template Parameter parameter_at(std::string_view, const Field<Frequency>&, std::string_view, const Limits&);
template Parameter parameter_at(std::string_view, const Field<CurvePoints>&, std::string_view, const Limits&);
template Parameter parameter_at(std::string_view, const Field<std::string>&, std::string_view, const Limits&);

Parameter choice_at(std::string_view name, const std::function<std::size_t(const std::any&)>& get,
                    const std::function<void(std::any&, std::size_t)>& set,
                    const std::vector<std::string>& choices, std::string_view help) {
  return {std::string(name),
          "choice",
          std::string(help),
          {},
          choices,
          [=](std::any& options, std::string_view text) { set(options, parse_choice(text, choices)); },
          [=](const std::any& options) { return choices.at(get(options)); }};
}

}  // namespace detail
}  // namespace stimforge
