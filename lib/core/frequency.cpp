#include "stimforge/core/frequency.hpp"

#include <array>

#include "stimforge/core/error.hpp"
#include "stimforge/core/quantity.hpp"

namespace stimforge {
namespace {

constexpr std::array<std::string_view, 2> frequency_suffixes = {"cpi", "cpd"};

}  // namespace

Frequency parse_frequency(std::string_view text) {
  if (const auto frequency = parse_quantity<Frequency>(text, frequency_suffixes)) return *frequency;
  fail("'{}' is not a frequency; give a number and a unit, as in 16cpi or 2cpd", text);
}

std::string to_string(const Frequency& frequency) {
  return fmt::format("{}{}", frequency.value, frequency_suffixes[static_cast<std::size_t>(frequency.unit)]);
}

}  // namespace stimforge
