#pragma once

#include "stimforge/spectral/fft.hpp"

namespace stimforge {

/// The cycles of bin `index` in a transform of `length`. The upper half are the negative ones.
constexpr int signed_frequency(int index, int length) { return 2 * index < length ? index : index - length; }

/// The frequencies of a Spectrum's bins, in cycles per pixel. A block's bins come as one row, in which bin
/// `x * lanes + lane` is that lane of element x.
class Bins {
 public:
  explicit Bins(cv::Size size);

  [[nodiscard]] cv::Size size() const { return size_; }
  [[nodiscard]] int blocks() const { return Spectrum::blocks_for(size_.height); }
  /// In a block.
  [[nodiscard]] int count() const { return size_.width * lanes; }

  /// To the right; the same in every block.
  [[nodiscard]] const cv::Mat1f& across() const { return across_; }
  [[nodiscard]] cv::Mat1f down(int block) const;
  [[nodiscard]] cv::Mat1f squared_frequencies(int block) const;

 private:
  [[nodiscard]] Lanes lane_frequencies(int block) const;

  cv::Size size_;
  cv::Mat1f across_;
};

/// The smallest size that holds `size` and transforms quickly.
cv::Size fast_fft_size(cv::Size size);

// These work on the `width` elements of one block, and `out` may be `bins`.

void multiply_bins(const ComplexLanes* bins, const float* gains, int width, ComplexLanes* out);
void take_amplitudes(const ComplexLanes* bins, int width, float* amplitudes);
/// Keeps the phases. A bin that is zero has none, and stays zero.
void impose_amplitudes(const ComplexLanes* bins, const float* amplitudes, int width, ComplexLanes* out);

}  // namespace stimforge
