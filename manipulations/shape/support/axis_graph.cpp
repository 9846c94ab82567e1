#include "stimforge/manipulations/shape/support/axis_graph.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <boost/polygon/voronoi.hpp>

namespace stimforge {
namespace {

/// Boost's exact predicates need whole coordinates.
constexpr double grid = 256;
/// With this clearance no other point lies in the circle on any segment of an outline. The Voronoi diagram
/// then crosses the outline only between neighbouring points, so the part inside has the shape's topology.
constexpr float axis_clearance = 0.25F;

struct Site {
  cv::Point2d point;
  cv::Point2d to_previous;
  cv::Point2d to_next;
  std::size_t loop;
  float along;

  /// For a place nearer to this site than to any other.
  [[nodiscard]] bool encloses(const cv::Point2d& place) const {
    const bool inside_next = to_next.cross(place - point) > 0;
    const bool inside_previous = to_previous.cross(place - point) < 0;
    const bool is_convex = to_next.cross(to_previous) > 0;
    return is_convex ? inside_next && inside_previous : inside_next || inside_previous;
  }
};

struct Outline {
  std::vector<Site> sites;
  std::vector<float> loop_lengths;

  explicit Outline(const std::vector<Curve>& loops) {
    for (const Curve& loop : loops) {
      const std::size_t count = loop.size() - 1;
      const auto at = [&](std::size_t i) { return cv::Point2d(cv::Point(loop[i % count] * grid)) / grid; };
      double along = 0;
      for (std::size_t i = 0; i < count; ++i) {
        sites.push_back({at(i), at(i + count - 1) - at(i), at(i + 1) - at(i), loop_lengths.size(),
                         static_cast<float>(along)});
        along += cv::norm(sites.back().to_next);
      }
      loop_lengths.push_back(along);
    }
  }

  [[nodiscard]] float span(const Site& a, const Site& b) const {
    if (a.loop != b.loop) return std::numeric_limits<float>::infinity();
    const float one_way = std::abs(a.along - b.along);
    return std::min(one_way, loop_lengths[a.loop] - one_way);
  }
};

}  // namespace

AxisGraph medial_axis_graph(const cv::Mat& mask, double pinhole) {
  const Outline outline(trace_outlines(mask, pinhole, axis_clearance));
  if (outline.sites.empty()) return {};
  boost::polygon::default_voronoi_builder builder;
  for (const Site& site : outline.sites)
    builder.insert_point(cvRound(site.point.x * grid), cvRound(site.point.y * grid));
  boost::polygon::voronoi_diagram<double> diagram;
  builder.construct(&diagram);

  const auto site_of = [&](const auto* edge) -> const Site& {
    return outline.sites[edge->cell()->source_index()];
  };
  AxisGraph graph{.nodes = {}, .perimeter = std::ranges::max(outline.loop_lengths)};
  for (const auto& vertex : diagram.vertices()) {
    const Site& site = site_of(vertex.incident_edge());
    const cv::Point2d centre = cv::Point2d(vertex.x(), vertex.y()) / grid;
    if (!site.encloses(centre)) continue;
    graph.nodes.push_back({centre, static_cast<float>(cv::norm(centre - site.point))});
    // A vertex's colour is one more than its node's index, or 0 outside the shape.
    vertex.color(graph.nodes.size());
  }
  for (const auto& edge : diagram.edges()) {
    if (edge.is_infinite() || edge.vertex0()->color() == 0 || edge.vertex1()->color() == 0) continue;
    graph.nodes[edge.vertex0()->color() - 1].links.push_back(
        {static_cast<int>(edge.vertex1()->color() - 1), outline.span(site_of(&edge), site_of(edge.twin()))});
  }
  return graph;
}

}  // namespace stimforge
