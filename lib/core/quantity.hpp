#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "stimforge/core/text.hpp"

namespace stimforge {

/// A number followed by one of `suffixes`, which name the values of `Quantity::Unit` in order. Zero needs
/// none.
template <typename Quantity>
std::optional<Quantity> parse_quantity(std::string_view text, std::span<const std::string_view> suffixes) {
  const std::string lower = lower_case(trim(text));
  if (parse_number(lower) == 0.0) return Quantity{};
  for (std::size_t unit = 0; unit < suffixes.size(); ++unit) {
    if (!lower.ends_with(suffixes[unit])) continue;
    const auto value = parse_number(lower.substr(0, lower.size() - suffixes[unit].size()));
    if (value) return Quantity{*value, static_cast<typename Quantity::Unit>(unit)};
  }
  return std::nullopt;
}

}  // namespace stimforge
