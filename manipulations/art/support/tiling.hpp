#pragma once

#include <vector>

#include "stimforge/manipulations/art/support/sheet.hpp"
#include "stimforge/manipulations/art/support/tessera.hpp"

namespace stimforge::art {

/// Trims overlapping neighbours with straight cuts. It sorts the tesserae from top to bottom.
void fit_together(std::vector<Tessera>& tesserae);

/// The canvas shared out among tesserae. Each pixel goes to the one it lies deepest in, or nearest to, so
/// what gaps the cuts leave close up.
struct Tiling {
  Tiling(const std::vector<Tessera>& tesserae, const Sheet& sheet);

  cv::Mat1i owner;
  /// From the middle of the nearest seam, in canvas pixels.
  cv::Mat1f inset;
  /// How the owner's nearest side faces a light at the top left, from -1 to 1.
  cv::Mat1f facing;
};

}  // namespace stimforge::art
