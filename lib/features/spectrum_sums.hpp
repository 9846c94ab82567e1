#pragma once

#include <array>

#include <opencv2/core/mat.hpp>

namespace stimforge::analysis {

/// Octave bands lie between these frequencies, in cycles per degree, with one more band at each end.
constexpr std::array<double, 6> band_edges = {0.5, 1, 2, 4, 8, 16};
constexpr int band_count = band_edges.size() + 1;
/// Stripes within 22.5° of horizontal, of rising to the right, of vertical and of falling to the right.
constexpr int orientation_count = 4;

/// In the units of the image.
struct SpectrumSums {
  /// Of the magnitudes of the unnormalised transform, zero frequency included.
  double mean = 0;
  double sd = 0;
  /// The two below leave out the jumps between opposite borders, which would draw a cross through any
  /// spectrum. Of log amplitude against log frequency, from 4 cycles per image to half the highest; NaN for a
  /// flat image.
  double slope = 0;
  /// Each part's share of the pixels' variance, up to half a cycle per pixel.
  std::array<std::array<double, orientation_count>, band_count> energy{};
};

/// Of one channel of floats with this mean.
SpectrumSums spectrum_sums(const cv::Mat& gray, double mean, double pixels_per_degree);

}  // namespace stimforge::analysis
