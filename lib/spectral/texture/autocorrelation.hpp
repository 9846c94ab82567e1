#pragma once

#include <vector>

#include "stimforge/spectral/plane.hpp"

namespace stimforge {

/// Central samples of the circular autocorrelation on one grid, straight from the power spectrum: so few lags
/// cost less as sums than as another transform. Sums are in double, as the systems are badly conditioned.
class Autocorrelation {
 public:
  /// For lags up to `reach` each way.
  Autocorrelation(cv::Size size, int reach);

  /// The mean products by [dy + reach][dx + reach], not divided by the variance. Lags of half the grid or
  /// more are NaN.
  [[nodiscard]] cv::Mat1d measure(const Spectrum& spectrum) const;
  /// Filters the spectrum so that its autocorrelation approaches the target, on lags under a quarter of the
  /// grid.
  void impose(Spectrum& spectrum, const cv::Mat1d& target) const;

  /// Cosines and sines of lag times frequency, by [lag][frequency].
  struct Waves {
    cv::Mat1d cosines;
    cv::Mat1d sines;
  };

 private:
  [[nodiscard]] cv::Mat1d sums(const Spectrum& spectrum, int reach) const;
  void filter(Spectrum& spectrum, const cv::Mat1d& kernel) const;

  cv::Size size_;
  int reach_;
  Waves across_;
  Waves down_;
};

}  // namespace stimforge
