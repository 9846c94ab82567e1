#pragma once

#include <string>
#include <string_view>

namespace stimforge {

/// What a length needs to become pixels.
struct Scale {
  double pixels_per_degree;
  int shorter_side;
};

/// A length as the experimenter gives it: pixels, degrees of visual angle, or per cent of the shorter side.
struct Length {
  enum class Unit { px, deg, percent };
  double value = 0;
  Unit unit = Unit::px;

  [[nodiscard]] double in_pixels(const Scale& scale) const;
  bool operator==(const Length&) const = default;
};

constexpr Length pixels(double value) { return {value, Length::Unit::px}; }
constexpr Length degrees(double value) { return {value, Length::Unit::deg}; }
constexpr Length percent(double value) { return {value, Length::Unit::percent}; }

/// Reads "2px", "0.1deg" or "3%". A bare number other than 0 is an error: its unit would be a guess.
Length parse_length(std::string_view text);
std::string to_string(const Length& length);

}  // namespace stimforge
