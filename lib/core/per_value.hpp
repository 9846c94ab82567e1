#pragma once

#include <vector>

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// Repeats what belongs to each pixel of a row for each of its 1 or 3 channels. A loop over the row's values
/// then vectorises as well in colour as in gray. A result lasts until the next call.
class PerValue {
 public:
  PerValue(int most_pixels, int channels)
      : is_gray_(channels == 1), values_(static_cast<std::size_t>(most_pixels) * channels) {}

  const float* of(const float* per_pixel, int count);
  /// 8-bit weights as shares: exactly 0 for 0, and 1 for 255.
  const float* shares_of(const uchar* weights, int count);

 private:
  bool is_gray_;
  std::vector<float> values_;
};

}  // namespace stimforge
