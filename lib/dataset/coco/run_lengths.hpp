#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stimforge/dataset/run_mask.hpp"

namespace stimforge {

/// From COCO's RLE: alternating lengths of background and object, down the columns. They must fill the photo.
RunMask from_run_lengths(const std::vector<std::int64_t>& lengths, cv::Size size);
std::vector<std::int64_t> to_run_lengths(const RunMask& mask, cv::Size size);

/// The lengths in COCO's compressed string form.
std::vector<std::int64_t> unpack_run_lengths(std::string_view packed);
std::string pack_run_lengths(const std::vector<std::int64_t>& lengths);

}  // namespace stimforge
