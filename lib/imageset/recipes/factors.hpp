#pragma once

#include <string>
#include <string_view>
#include <vector>

// The factors of a design. They label a set's conditions, and change no stimulus.

namespace stimforge {

struct Condition;

/// A factor's column in a manifest is this and its name.
inline constexpr std::string_view factor_prefix = "factor_";

/// A condition's level of one factor.
struct Level {
  std::string factor;
  std::string value;
  /// While a recipe is being read: the operator, if the factor is only named after its parameter.
  std::string parameter_of = {};
  /// While a recipe is being read: whether add_family() gave it.
  bool is_family = false;

  [[nodiscard]] std::string column() const { return std::string(factor_prefix) + factor; }
};

/// In lower case, since tables ignore the case of a column's name. An error unless it can be part of one.
std::string factor_name(std::string_view written);

/// Whether it is a number, with or without a unit.
bool is_quantity(std::string_view text);

/// Gives a condition its sweep's name as the factor `family`, to tell it from those of other sweeps.
void add_family(std::vector<Level>& levels, const std::string& sweep);

/// Settles what depends on the whole recipe. A lone sweep has no family, parameters of different operators
/// get different names, and numbers lose their unit if it is the only one that their factor has.
void settle_factors(std::vector<Condition>& conditions);

}  // namespace stimforge
