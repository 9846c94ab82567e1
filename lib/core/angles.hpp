#pragma once

#include <numbers>

namespace stimforge {

constexpr double to_radians(double degrees) { return degrees * std::numbers::pi / 180; }

}  // namespace stimforge
