#include "stimforge/report/colors.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <fmt/core.h>

namespace stimforge::analysis {

const std::string& distinct_color(int index) {
  static const std::vector<std::string> palette = {"#2a6fb0", "#2e9e5b", "#d1403a", "#8a5fbf", "#ee9328",
                                                   "#8c6a4f", "#e585bd", "#7f7f7f", "#b3b52a", "#35bccd",
                                                   "#17325c", "#f2cd3d", "#7a1f3d"};
  return palette[index % palette.size()];
}

std::string shade(double share) {
  constexpr std::array<std::array<double, 3>, 4> stops = {
      {{240, 246, 205}, {128, 201, 180}, {24, 134, 146}, {10, 52, 84}}};
  const double position = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const auto first = std::min<std::size_t>(position, stops.size() - 2);
  std::string color = "#";
  for (std::size_t channel = 0; channel < 3; ++channel) {
    color += fmt::format(
        "{:02x}", std::lround(std::lerp(stops[first][channel], stops[first + 1][channel], position - first)));
  }
  return color;
}

}  // namespace stimforge::analysis
