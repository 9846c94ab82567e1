#pragma once

#include <string>
#include <vector>

#include "stimforge/dataset/dataset.hpp"
#include "stimforge/io/image.hpp"

// The masks of a user's own images: a file beside each, or its alpha channel.

namespace stimforge {

/// Moves the masks among a folder's `photos` to its `mask_files`. Returns those that belong to no image.
std::vector<std::string> pair_masks(Dataset& dataset);

/// The soft mask of the photo at `index`, given its picture. Empty if it has none.
cv::Mat read_own_mask(const Dataset& dataset, std::size_t index, const Picture& picture);

/// If `mask` is the picture's alpha channel, the scene's ground is the `level` that it was flattened over.
void find_ground(Scene& scene, const Picture& picture, const cv::Mat& mask, double level);

/// A whole image as a scene. Without `mask_file`, its alpha channel is the mask.
Scene read_scene(const Path& image, const Path& mask_file, double width_degrees);

}  // namespace stimforge
