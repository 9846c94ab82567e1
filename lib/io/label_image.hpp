#pragma once

#include <cstdint>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "stimforge/io/file.hpp"

namespace stimforge {

constexpr std::int32_t pack_color(int red, int green, int blue) { return red + 256 * green + 65536 * blue; }

/// A PNG file whose pixels are names, not light: nothing is scaled or converted.
struct LabelImage {
  /// 32-bit: gray levels, palette indices or packed colours. Transparent pixels are 0, except in a palette.
  cv::Mat values;
  bool is_color = false;
  bool has_16_bits = false;
  /// The packed colour of each index, or empty.
  std::vector<std::int32_t> palette;
};

LabelImage read_label_image(const Path& path);

}  // namespace stimforge
