#pragma once

#include <vector>

#include "stimforge/manipulations/art/support/flow.hpp"
#include "stimforge/manipulations/art/support/smoothing.hpp"

namespace stimforge::art {

constexpr float ridge_spacing = 1.5F;

struct Ridge {
  Curve points;
  std::vector<float> heights;

  [[nodiscard]] float length() const { return static_cast<float>(points.size()) * ridge_spacing; }
  [[nodiscard]] float mean_height() const { return static_cast<float>(cv::mean(heights)[0]); }
};

/// The crests of `relief` that run with the flow, as smooth curves, highest first. Each rises above `high`
/// somewhere, and goes on until it sinks below `low` or meets an earlier one.
std::vector<Ridge> trace_ridges(const cv::Mat1f& relief, const Flow& flow, float low, float high);

}  // namespace stimforge::art
