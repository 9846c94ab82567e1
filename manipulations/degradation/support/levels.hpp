#pragma once

#include "stimforge/operator/operator.hpp"

namespace stimforge {

/// What a step does if its result leaves 0..255.
enum class Overflow { avoid, clip, fail };

/// Clipping counts if it changes the region by more than this many gray levels, as a root mean square.
/// Rounding to 8 bits changes it by 0.29.
constexpr double harmless_clipping = 0.5;
inline constexpr const char* gain_column = "contrast_gain";

inline const std::vector<std::string> overflow_names = {"avoid", "clip", "fail"};
inline constexpr const char* lower_contrast_help =
    "If levels would leave 0 to 255: lower the image's contrast just enough, clip them, or stop. Lowering "
    "and clipping are flagged.";

/// `gain` times `image` plus `offset`, in a new matrix.
cv::Mat scaled(const cv::Mat& image, double gain, double offset);

/// `base` + `gain` * `signal`. `out` may be either.
void add_scaled(const float* base, const float* signal, int count, float gain, float* out);

/// Whether an amount of clipping, as the root mean square over the region, lets a step keep its result. If
/// so, any that counts is flagged. `Overflow::fail` makes it an error.
bool accepts_clipping(double amount, Overflow overflow, Scene& scene, double harmless = harmless_clipping);

/// Writes row `y` of a result, with the image's own part multiplied by `gain`. It must be linear in `gain`.
using RowSource = std::function<void(int y, float gain, float* row)>;

/// The scene with the rows of `source` in `area`, within 0..255 as `overflow` says. A lower gain is recorded.
Scene with_rows_in_range(Scene scene, const cv::Rect& area, const RegionMasks& region, Overflow overflow,
                         const RowSource& source, double harmless = harmless_clipping);

}  // namespace stimforge
