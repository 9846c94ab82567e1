#pragma once

#include "stimforge/manipulations/shape/support/axis_graph.hpp"

namespace stimforge {

struct Pruning {
  /// In pixels: outline detail of this size grows no branch, and the lines are smoothed to match.
  double smoothing;
  /// A side branch goes if it stands for less than this share of the perimeter,
  double least_span;
  /// or is shorter than this many pixels, or adds under a third as much to the shape's reach.
  double least_length;
};

/// The axis without its hair, as smooth curves that meet at their ends. Only free ends are ever removed, so
/// each part stays in one piece, and the curves stay inside the shape.
std::vector<Curve> centre_lines(AxisGraph graph, const Pruning& pruning);

}  // namespace stimforge
