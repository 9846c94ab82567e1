#pragma once

#include <string_view>
#include <vector>

#include <opencv2/core/mat.hpp>

namespace stimforge {

struct PngChunk {
  std::string_view type;
  /// Its checksum follows it in memory.
  std::string_view data;
};

/// Up to the end marker, or as far as the file goes.
std::vector<PngChunk> list_png_chunks(std::string_view bytes);

/// The samples of a file with 8 bits a sample and no interlacing, in well under half of libpng's time.
/// Empty if anything is amiss: libpng then decides.
cv::Mat inflate_png_rows(const std::vector<PngChunk>& chunks, cv::Size size, int channels);

}  // namespace stimforge
