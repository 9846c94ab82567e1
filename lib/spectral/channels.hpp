#pragma once

#include <memory>
#include <span>
#include <vector>

#include "stimforge/spectral/fft.hpp"

namespace stimforge {

/// A plane of `size` for each of the 1 or 3 channels of a float image, which lies at `offset` and is mirrored
/// beyond its borders. No margin may be wider than the image.
std::vector<Plane> planes_of(const cv::Mat& image, cv::Size size, cv::Point offset);
inline std::vector<Plane> planes_of(const cv::Mat& image) { return planes_of(image, image.size(), {}); }

/// Writes `width` pixels from `start` on, with a channel from each plane.
void read_pixels(std::span<const Plane> planes, cv::Point start, int width, float* pixels);
/// Clipped to 0..255.
cv::Mat clipped_image(std::span<const Plane> planes);

/// Each thread keeps its last plan, since making one costs as much as a small transform.
std::shared_ptr<const RealFft> fft_for(cv::Size size);

}  // namespace stimforge
