#pragma once

#include "stimforge/core/progress.hpp"
#include "stimforge/dataset/dataset.hpp"
#include "stimforge/io/image.hpp"

namespace stimforge {

/// Images as FOLDER/<category>/<file>, one object each. An image that cannot be read is kept, without a
/// size, so that a set names it as failed instead of silently lacking it. Files outside any category are
/// noted.
Dataset read_image_folder(const Path& folder, const Progress& progress = {});

/// The alpha channel, or nothing if the picture is opaque throughout.
cv::Mat alpha_mask(const Picture& picture);
/// If `mask` is the picture's alpha channel, the scene's ground is the `level` that it was flattened over.
void find_ground(Scene& scene, const Picture& picture, const cv::Mat& mask, double level);

/// The soft mask of an image in such a folder: NAME.mask.png or NAME_mask.png beside it, else its
/// alpha_mask().
cv::Mat read_own_mask(const Path& image, const Picture& picture);

/// Images at any depth, with no objects in them.
Dataset read_background_folder(const Path& folder);

/// Meshes as FOLDER/<category>/<file>.
Dataset read_mesh_folder(const Path& folder, const Progress& progress = {});

}  // namespace stimforge
