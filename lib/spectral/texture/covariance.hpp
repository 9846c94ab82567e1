#pragma once

#include <span>
#include <vector>

#include "stimforge/spectral/plane.hpp"

namespace stimforge {

using Planes = std::span<Plane>;

/// The mean product of every pair among `first` followed by `second`. Means are not removed.
cv::Mat1d mean_products(Planes first, Planes second = {});

/// changed = matrix (changed; fixed), in one pass.
void mix(const cv::Mat1d& matrix, Planes changed, Planes fixed = {});

/// The matrix for mix() that gives the changed images the products `own` among themselves and `cross` with
/// the fixed ones. `current` holds the products of both. Directions without variance are left out, and a
/// target that cannot be met is met as nearly as it can be.
cv::Mat1d covariance_transform(const cv::Mat1d& current, const cv::Mat1d& own, const cv::Mat1d& cross = {});

/// The same for each changed image by itself: it keeps its mean square, and gets its row of `cross`.
cv::Mat1d cross_covariance_transform(const cv::Mat1d& current, const cv::Mat1d& cross);

}  // namespace stimforge
