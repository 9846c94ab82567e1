#pragma once

#include <string>

#include <opencv2/core/mat.hpp>

namespace stimforge::analysis {

/// 8-bit gray or RGB pixels as a JPEG, in a data address that a page can show.
std::string jpeg_address(const cv::Mat& image);

}  // namespace stimforge::analysis
