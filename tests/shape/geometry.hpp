#pragma once

#include "stimforge/core/scene.hpp"

namespace stimforge::test {

Scene run_steps(const std::vector<std::string>& steps, const Scene& scene);

/// The 8-connected pieces of the non-zero pixels.
int count_pieces(const cv::Mat& shape);

void check_hull(const cv::Mat& hull, const cv::Mat& mask);
/// Each part of the mask has one connected centre line, which lies inside it and under the drawn `skeleton`.
void check_skeleton(const cv::Mat& skeleton, const cv::Mat& mask, double pinhole);

}  // namespace stimforge::test
