#pragma once

#include <vector>

#include "stimforge/manipulations/shape/support/tracing.hpp"

namespace stimforge {

/// The centres of the discs that fit in a shape and touch its outline twice, joined to their neighbours.
struct AxisGraph {
  struct Link {
    int node;
    /// The length of outline between the two touching points; infinite if they lie on different loops.
    float span;
  };
  struct Node {
    cv::Point2f centre;
    float radius;
    std::vector<Link> links = {};
    bool removed = false;
  };

  std::vector<Node> nodes;
  /// The length of the longest loop.
  float perimeter = 0;
};

/// The whole medial axis of a mask, hair included: one connected piece for each part, with a cycle round each
/// hole of at least `pinhole` pixels.
AxisGraph medial_axis_graph(const cv::Mat& mask, double pinhole);

}  // namespace stimforge
