#pragma once

#include "stimforge/core/progress.hpp"
#include "stimforge/dataset/dataset.hpp"
#include "stimforge/selection/options.hpp"

namespace stimforge {

/// Adds the sources and donors of an imageset, whole or not, or of the folder that `select` wrote.
void exclude_photos_of(const Path& set, ExcludedPhotos& excluded, const Progress& progress);

}  // namespace stimforge
