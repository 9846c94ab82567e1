#pragma once

#include "stimforge/core/random.hpp"
#include "stimforge/core/scene.hpp"

namespace stimforge {

enum class Background { automatic, photo, panorama, plain };

/// Sets the scene's ground to a random view of a photo or panorama, and records the view.
void draw_backdrop(Scene& scene, const cv::Mat& donor, Background kind, Random& random);

/// A float image with no value under `darkest`, and its shadows raised until its mean gray is about
/// `least_mean`. White stays white. With both at 0 it is unchanged.
cv::Mat lightened(const cv::Mat& image, double darkest, double least_mean);

}  // namespace stimforge
