#pragma once

#include <cstdint>
#include <map>

#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// Keyed by label, with the object's value, if there is one, in the upper 32 bits.
using LabelRuns = std::map<std::uint64_t, RunMask>;

/// The pixels of each value of a 32-bit image, or of each pair of values in two.
LabelRuns split_labels(const cv::Mat& labels, const cv::Mat& objects = {});

/// Outlines that `read` gives for a whole photo at once, each under its instance's outline_offset.
decltype(Dataset::read_outline) outlines_by_photo(std::function<LabelRuns(std::uint32_t, const Photo&)> read);

}  // namespace stimforge
