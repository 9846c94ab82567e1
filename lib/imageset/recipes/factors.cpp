#include "stimforge/imageset/recipes/factors.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/recipe.hpp"

namespace stimforge {
namespace {

constexpr std::size_t max_factors = 200;
constexpr const char* family = "family";

struct Quantity {
  std::string number;
  std::string unit;
};

/// With one spelling for each number, so that 1 and 1.0 are one level.
std::optional<Quantity> as_quantity(std::string_view text) {
  const std::string lower = lower_case(text);
  for (const std::string_view unit : {"px", "deg", "cpi", "cpd", "%", ""}) {
    if (!lower.ends_with(unit)) continue;
    const std::string_view digits = text.substr(0, text.size() - unit.size());
    if (const auto whole = parse_integer(digits)) return Quantity{std::to_string(*whole), std::string(unit)};
    if (const auto number = parse_number(digits))
      return Quantity{fmt::format("{}", *number == 0 ? 0 : *number), std::string(unit)};
  }
  return std::nullopt;
}

void drop_lone_family(std::vector<Condition>& conditions) {
  std::set<std::string> families;
  for (const Condition& condition : conditions) {
    for (const Level& level : condition.levels) {
      if (level.factor == family) families.insert(level.value);
    }
  }
  if (families.size() > 1) return;
  for (Condition& condition : conditions) std::erase_if(condition.levels, std::mem_fn(&Level::is_family));
}

void name_after_parameters(std::vector<Condition>& conditions) {
  std::map<std::string, std::set<std::string>> operators;
  for (const Condition& condition : conditions) {
    for (const Level& level : condition.levels) {
      if (!level.parameter_of.empty()) operators[level.factor].insert(level.parameter_of);
    }
  }
  for (Condition& condition : conditions) {
    std::set<std::string> taken;
    for (const Level& level : condition.levels) {
      if (level.parameter_of.empty()) taken.insert(level.factor);
    }
    for (Level& level : condition.levels) {
      if (level.parameter_of.empty()) continue;
      const std::string name =
          operators[level.factor].size() > 1 ? level.parameter_of + '_' + level.factor : level.factor;
      level.factor = name;
      for (int count = 2; !taken.insert(level.factor).second; ++count)
        level.factor = fmt::format("{}_{}", name, count);
      level.parameter_of.clear();
    }
  }
}

void write_numbers_plainly(std::vector<Condition>& conditions) {
  std::map<std::string, std::set<std::string>> units;
  for (const Condition& condition : conditions) {
    for (const Level& level : condition.levels) {
      std::set<std::string>& of_factor = units[level.factor];
      if (const auto quantity = as_quantity(level.value); quantity && !quantity->unit.empty())
        of_factor.insert(quantity->unit);
      if (units.size() > max_factors) fail("{}: there are over {} factors", condition.origin, max_factors);
    }
  }
  for (Condition& condition : conditions) {
    for (Level& level : condition.levels) {
      // Otherwise 1px and 1deg would pass for one level.
      if (const auto quantity = as_quantity(level.value))
        level.value = quantity->number + (units[level.factor].size() > 1 ? quantity->unit : "");
    }
  }
}

}  // namespace

std::string factor_name(std::string_view written) {
  std::string name = lower_case(trim(written));
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    fail("'{}' cannot name a factor; use only the letters a to z, digits and _", written);
  return name;
}

bool is_quantity(std::string_view text) { return as_quantity(text).has_value(); }

void add_family(std::vector<Level>& levels, const std::string& sweep) {
  if (std::ranges::count(levels, family, &Level::factor) == 0)
    levels.insert(levels.begin(), {.factor = family, .value = sweep, .is_family = true});
}

void settle_factors(std::vector<Condition>& conditions) {
  drop_lone_family(conditions);
  name_after_parameters(conditions);
  write_numbers_plainly(conditions);
}

}  // namespace stimforge
