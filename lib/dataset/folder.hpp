#pragma once

#include "stimforge/core/progress.hpp"
#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// Images as FOLDER/<category>/<file>, one object each. An image that cannot be read is kept, without a
/// size, so that a set names it as failed instead of silently lacking it. Files outside any category, and
/// masks without an image, are noted.
Dataset read_image_folder(const Path& folder, const Progress& progress = {});

/// Images at any depth, with no objects in them.
Dataset read_background_folder(const Path& folder, const Progress& progress = {});

/// Meshes as FOLDER/<category>/<file>.
Dataset read_mesh_folder(const Path& folder, const Progress& progress = {});

}  // namespace stimforge
