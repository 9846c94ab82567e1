#pragma once

#include "stimforge/manipulations/art/support/palette.hpp"
#include "stimforge/manipulations/art/support/sheet.hpp"

namespace stimforge::art {

/// The canvas in the palette's flat colours: patches with smooth, antialiased borders, and no specks or
/// slivers but those that stand out.
cv::Mat3f paint_cels(const Palette& palette, const Sheet& sheet);

}  // namespace stimforge::art
