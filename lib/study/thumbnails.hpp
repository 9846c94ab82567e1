#pragma once

#include "stimforge/imageset/manifest.hpp"
#include "stimforge/report/plot_area.hpp"

namespace stimforge::analysis {

/// A small JPEG of each stimulus; smaller still in a large set, so that the page stays light.
Pictures thumbnails(const Imageset& set);

}  // namespace stimforge::analysis
