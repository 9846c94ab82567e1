#include "stimforge/core/units.hpp"

#include <array>

#include "stimforge/core/error.hpp"
#include "stimforge/core/quantity.hpp"

namespace stimforge {
namespace {

constexpr std::array<std::string_view, 3> suffixes = {"px", "deg", "%"};

}  // namespace

double Length::in_pixels(const Scale& scale) const {
  if (unit == Unit::deg) return value * scale.pixels_per_degree;
  return unit == Unit::percent ? value * scale.shorter_side / 100 : value;
}

Length parse_length(std::string_view text) {
  if (const auto length = parse_quantity<Length>(text, suffixes)) return *length;
  fail("'{}' is not a length; give a number and a unit, as in 2px, 0.1deg or 3%", text);
}

std::string to_string(const Length& length) {
  return fmt::format("{}{}", length.value, suffixes[static_cast<std::size_t>(length.unit)]);
}

}  // namespace stimforge
