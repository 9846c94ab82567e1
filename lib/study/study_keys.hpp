#pragma once

#include <algorithm>

#include "stimforge/arrays/array.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/toml_section.hpp"
#include "stimforge/stats/values.hpp"

namespace stimforge::analysis {

// Each `read` leaves its value alone if the key is absent.

inline void read(TomlSection& section, const std::string& key, std::string& value) {
  value = section.text(key).value_or(value);
}
inline void read(TomlSection& section, const std::string& key, bool& value) {
  value = section.truth(key).value_or(value);
}
inline void read(TomlSection& section, const std::string& key, double& value) {
  value = section.number(key).value_or(value);
}
inline void read(TomlSection& section, const std::string& key, Texts& value) {
  value = section.list(key).value_or(value);
}

template <typename Count>
void read_count(TomlSection& section, const std::string& key, Count& value, int least = 1) {
  if (const auto given = section.integer(key, least, max_draws)) value = static_cast<int>(*given);
}

template <typename Number>
void read_positive(TomlSection& section, const std::string& key, std::vector<Number>& values) {
  const auto items = section.list(key);
  if (!items) return;
  if (items->empty()) fail("{}: '{}' is empty", section.where(key), key);
  values.clear();
  for (const std::string& item : *items) {
    const double number = parse_number(item).value_or(0);
    const bool whole = number <= max_draws && number == std::round(number);
    if (number <= 0 || (std::is_integral_v<Number> && !whole)) {
      fail("{}: '{}' must hold {}numbers above 0, not '{}'", section.where(key), key,
           std::is_integral_v<Number> ? "whole " : "", item);
    }
    values.push_back(static_cast<Number>(number));
  }
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

/// `names` are those of the enumerators from `first` on.
template <typename Enum>
std::optional<Enum> choice(TomlSection& section, const std::string& key, const Texts& names,
                           Enum first = {}) {
  const auto name = section.text(key);
  if (!name) return std::nullopt;
  const std::size_t place = with_context(section.where(key), [&] { return parse_choice(*name, names, key); });
  return static_cast<Enum>(static_cast<std::size_t>(first) + place);
}

template <typename Enum>
void read_choice(TomlSection& section, const std::string& key, const Texts& names, Enum& value,
                 Enum first = {}) {
  value = choice(section, key, names, first).value_or(value);
}

}  // namespace stimforge::analysis
