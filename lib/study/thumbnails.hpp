#pragma once

#include "stimforge/imageset/store/manifest.hpp"
#include "stimforge/report/report.hpp"

namespace stimforge::analysis {

/// A small JPEG, as a data address.
std::string thumbnail(const cv::Mat& image);

/// Those of the stimuli that the sections' figures show; smaller if they are many, so that the page stays
/// light.
Pictures thumbnails(const Imageset& set, const std::vector<Section>& sections);

}  // namespace stimforge::analysis
