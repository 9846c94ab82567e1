#pragma once

#include <array>

#include "stimforge/manipulations/geometry/support/warp.hpp"

namespace stimforge::geometry {

/// Across and down, at the centres of a grid's cells, in cells.
using Shifts = std::array<cv::Mat1f, 2>;

/// `step` taken `count` times over, each from where the last ended.
Shifts repeated(const Shifts& step, int count);

/// A smooth warp of an area of the frame onto itself. Each point shows what lay at its shift from it.
class Flow : public Warp {
 public:
  /// The grid spans `area`.
  Flow(const Shifts& shifts, const cv::Rect& area, cv::Size frame);

  [[nodiscard]] cv::Rect reach(const cv::Rect& area) const override;
  [[nodiscard]] cv::Mat carry(const Layer& layer, const cv::Rect& target, Filter filter) const override;

 private:
  /// At each of the area's pixels, in pixels.
  Shifts shifts_;
  cv::Rect area_;
  cv::Size frame_;
};

}  // namespace stimforge::geometry
