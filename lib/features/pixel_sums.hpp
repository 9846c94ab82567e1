#pragma once

#include <opencv2/core/mat.hpp>

// Measures of one channel of floats, in its own units. NaN where there is nothing to measure.

namespace stimforge::analysis {

struct Luminance {
  double mean;
  /// Of the population.
  double sd;
};

struct RegionLuminance {
  Luminance image;
  /// Pixels on the mask's soft edge mix both sides, so they count for neither.
  Luminance object;
  Luminance context;
  double least;
  double greatest;
};
RegionLuminance region_luminance(const cv::Mat& gray, const cv::Mat& mask);

/// The object's pixels that have a neighbour outside it, apart from those on the image's border.
std::vector<cv::Point> outline_points(const cv::Mat& mask);
/// How far to either side of the outline its visibility is judged, in pixels.
int outline_reach(double pixels_per_degree);

/// Along the object's outline, the mean absolute difference between the object and the context within `reach`
/// pixels of each point.
double boundary_contrast(const cv::Mat& gray, const cv::Mat& mask, int reach);

/// The share of the pixels off the border whose Sobel gradient is steeper than `threshold` per pixel.
double edge_density(const cv::Mat& gray, float threshold);

}  // namespace stimforge::analysis
