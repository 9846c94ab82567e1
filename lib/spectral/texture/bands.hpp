#pragma once

#include <vector>

#include "stimforge/spectral/pyramid.hpp"
#include "stimforge/spectral/texture/autocorrelation.hpp"
#include "stimforge/spectral/texture/covariance.hpp"

namespace stimforge {

/// The images that the texture model measures and adjusts, a level at a time. Analysis and synthesis share
/// it, so they cannot disagree. Bands are numbered channel by channel, then by orientation.
class Bands {
 public:
  /// Shifted copies of the residual, for each channel.
  static constexpr int residual_copies = 5;

  Bands(std::shared_ptr<const Pyramid> filters, int channels, int neighborhood);

  /// Decomposes the channels, without their means.
  void decompose(Planes image);
  /// Fills `magnitudes` and `cosines`.
  void load_level(int level);
  /// Fills `parent_magnitudes` and `doubled_parents`, from `spectra` of the level below.
  void load_parents(int level);
  /// Fills `residuals`, on the grid of the last level with bands.
  void load_residuals();
  /// The reverse: the residual becomes the mean of its copies, shifted back.
  void store_residuals();

  /// The covariance of `magnitudes`, followed by `parent_magnitudes` if asked for.
  [[nodiscard]] cv::Mat1d magnitude_covariance(bool with_parents);
  /// Turns magnitudes[band] into the band's real part, after adding `offset` to it.
  void restore_phase(std::size_t band, double offset);

  std::shared_ptr<const Pyramid> pyramid;
  std::vector<Autocorrelation> autocorrelations;
  /// By channel.
  std::vector<Spectrum> images;
  /// By channel and level.
  std::vector<std::vector<Spectrum>> inputs;

  std::vector<Plane> magnitudes;
  std::vector<double> magnitude_means;
  std::vector<Plane> cosines;
  std::vector<Plane> parent_magnitudes;
  std::vector<double> parent_means;
  /// The parents with their phase doubled: minus the real parts, then the imaginary parts.
  std::vector<Plane> doubled_parents;
  std::vector<Plane> residuals;
  /// Of the real bands.
  std::vector<Spectrum> spectra;

 private:
  [[nodiscard]] cv::Point residual_shift(int copy) const;
};

}  // namespace stimforge
