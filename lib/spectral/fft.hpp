#pragma once

#include <functional>

#include "stimforge/spectral/lane_fft.hpp"
#include "stimforge/spectral/plane.hpp"

namespace stimforge {

/// Two-dimensional transforms of real images of one size, which may be any. Safe to share between threads.
class RealFft {
 public:
  explicit RealFft(cv::Size size) : size_(size), across_(size.width), down_(size.height) {}

  /// Writes one block of a spectrum, `width` elements, into `line`.
  using BlockSource = std::function<void(int block, ComplexLanes* line)>;

  void forward(const Plane& image, Spectrum& spectrum) const;
  /// Of a spectrum that is made a block at a time, so that a filter costs no pass through memory. Those from
  /// `blocks` on are zero, and are skipped.
  void inverse(int blocks, const BlockSource& source, Plane& image) const;
  void inverse(const Spectrum& spectrum, Plane& image) const;

 private:
  cv::Size size_;
  LaneFft across_;
  LaneFft down_;
};

/// The unscaled DFT, with e^(-i...), of one channel of floats: CV_32FC2, with the image's columns and its
/// first rows/2 + 1 rows. The others are their conjugates.
cv::Mat half_spectrum(const cv::Mat& image);

}  // namespace stimforge
