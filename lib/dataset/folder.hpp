#pragma once

#include "stimforge/dataset/dataset.hpp"
#include "stimforge/io/image.hpp"

namespace stimforge {

/// Images as FOLDER/<category>/<file>, one object each. An image that cannot be read is kept, without a
/// size, so that a set names it as failed instead of silently lacking it.
Dataset read_image_folder(const Path& folder);

/// The soft mask of an image in such a folder: NAME.mask.png or NAME_mask.png beside it, else its alpha
/// channel if that varies, else nothing.
cv::Mat read_own_mask(const Path& image, const Picture& picture);

/// Images at any depth, with no objects in them.
Dataset read_background_folder(const Path& folder);

/// Meshes as FOLDER/<category>/<file>.
Dataset read_mesh_folder(const Path& folder);

}  // namespace stimforge
