#pragma once

#include <span>

#include "stimforge/core/random_rows.hpp"
#include "stimforge/manipulations/degradation/support/levels.hpp"
#include "stimforge/spectral/plane.hpp"

namespace stimforge {

struct NoiseOptions {
  /// A share of the range of levels, as in scikit-image, albumentations and the papers' scripts.
  double amount = 0.1;
  bool color = false;
  Overflow overflow = Overflow::avoid;
};

/// Fills `values` with noise for row `y`. The same row gives the same values each time.
using NoiseRows = std::function<void(int y, std::span<float> values)>;

/// Adds noise times `options.amount` to the region. A row holds a value for each pixel of the region's
/// bounds, or for each of its channels with `options.color`.
Scene with_noise(Scene scene, const NoiseOptions& options, const StepInputs& inputs, const NoiseRows& noise);

/// Gaussian noise whose amplitude falls as 1 / frequency^exponent, with a mean of 0 and a deviation of 1 in
/// each of its channels.
class PowerLawNoise {
 public:
  PowerLawNoise(cv::Size size, int channels, double exponent, const Random& random);
  /// Fills `values` with pixels from `start` on.
  void read(cv::Point start, std::span<float> values) const;

 private:
  std::vector<Plane> planes_;
};

/// A declaration with the parameters that all additive noise takes. `amount` is what its users call that one.
template <typename Options>
Declaration<Options> declare_noise(std::string_view name, std::string_view purpose, auto function,
                                   std::string_view amount, std::string_view amount_help) {
  return with_overflow(
      Declaration<Options>(name, purpose, function)
          .regions({Region::image, Region::object, Region::context})
          .random()
          .template parameter<double>(amount, &Options::amount, amount_help, {0, 1, "share of 255"})
          .template parameter<bool>("color", &Options::color,
                                    "Draws noise for each channel, not one gray for all.")
          .only_in_color("color"),
      "noise");
}

}  // namespace stimforge
