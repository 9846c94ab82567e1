#pragma once

#include <string>
#include <string_view>

#include "stimforge/io/codecs/color_profile.hpp"
#include "stimforge/io/image.hpp"

namespace stimforge {

/// What a codec finds in a file, before orientation and colour conversion.
struct StoredImage {
  /// 8-bit gray, RGB, or CMYK in which 255 means no ink.
  cv::Mat pixels;
  cv::Mat alpha;
  /// Before any reduction for a preview.
  cv::Size full_size;
  ColorProfile profile;
  /// The TIFF structure of the EXIF block, or empty.
  std::string exif;
};

StoredImage decode_jpeg(std::string_view bytes, const ImageRequest& request);
/// With `keep_faint`, a 16-bit value above 0 stays above 0, as a mask's labels must.
StoredImage decode_png(std::string_view bytes, bool keep_faint = false);

}  // namespace stimforge
