#include "stimforge/manipulations/geometry/support/octaves.hpp"

#include <algorithm>

#include "stimforge/core/simd.hpp"

namespace stimforge::geometry {
namespace {

template <int Channels>
[[gnu::always_inline]] inline void spread_row(const float* coarse, int cols, float* __restrict fine) {
  for (int x = 0; x < cols / 2; ++x) {
    for (int c = 0; c < Channels; ++c) {
      fine[2 * x * Channels + c] = coarse[x * Channels + c];
      fine[(2 * x + 1) * Channels + c] = (coarse[x * Channels + c] + coarse[(x + 1) * Channels + c]) / 2;
    }
  }
  if (cols % 2 == 1) std::copy_n(coarse + cols / 2 * Channels, Channels, fine + (cols - 1) * Channels);
}

/// `fine` has an odd number of rows.
STIMFORGE_VECTORISED void spread(const cv::Mat& coarse, cv::Mat& fine) {
  const int width = fine.cols * fine.channels();
  for (int y = 0; y < coarse.rows; ++y) {
    auto* row = fine.ptr<float>(2 * y);
    if (fine.channels() == 1) {
      spread_row<1>(coarse.ptr<float>(y), fine.cols, row);
    } else {
      spread_row<3>(coarse.ptr<float>(y), fine.cols, row);
    }
    if (y == 0) continue;
    const auto* above = fine.ptr<float>(2 * y - 2);
    auto* __restrict between = fine.ptr<float>(2 * y - 1);
    for (int i = 0; i < width; ++i) between[i] = (above[i] + row[i]) / 2;
  }
}

}  // namespace

cv::Size size_at(int octave, cv::Size full) {
  return octave == 0 ? full : size_at(octave - 1, full) / 2 + cv::Size(1, 1);
}

Coarse thinned(const Coarse& image) {
  const cv::Mat& fine = image.values;
  const int channels = fine.channels();
  cv::Mat coarse(size_at(1, fine.size()), fine.type());
  for (int y = 0; y < coarse.rows; ++y) {
    const auto* row = fine.ptr<float>(std::min(2 * y, fine.rows - 1));
    auto* out = coarse.ptr<float>(y);
    for (int x = 0; x < coarse.cols; ++x) {
      for (int c = 0; c < channels; ++c) *out++ = row[std::min(2 * x, fine.cols - 1) * channels + c];
    }
  }
  return {coarse, image.octave + 1};
}

Coarse refined(Coarse image, int octave, cv::Size full) {
  while (image.octave > octave) {
    const cv::Size size = size_at(--image.octave, full);
    cv::Mat fine(2 * image.values.rows - 1, size.width, image.values.type());
    spread(image.values, fine);
    image.values = fine.rowRange(0, size.height);
  }
  return image;
}

}  // namespace stimforge::geometry
