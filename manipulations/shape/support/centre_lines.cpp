#include "stimforge/manipulations/shape/support/centre_lines.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>

#include <opencv2/imgproc.hpp>

namespace stimforge {
namespace {

using Nodes = std::vector<AxisGraph::Node>;

/// Removes a node that has one link.
void remove_tip(Nodes& nodes, int tip) {
  std::erase_if(nodes[nodes[tip].links.front().node].links,
                [&](const AxisGraph::Link& link) { return link.node == tip; });
  nodes[tip].links.clear();
  nodes[tip].removed = true;
}

/// Wears away tips whose disc touches the outline within a quarter turn: they answer to noise or a blunt
/// corner, whereas the disc at the end of a limb is held over half a turn. Narrowest first, so a blob keeps
/// its middle.
void wear_blunt_tips(Nodes& nodes, double smoothing) {
  std::priority_queue<std::pair<float, int>> tips;
  const auto offer = [&](int node) {
    if (nodes[node].links.size() == 1) tips.emplace(-nodes[node].radius, node);
  };
  for (int node = 0; node < std::ssize(nodes); ++node) offer(node);
  while (!tips.empty()) {
    const int tip = tips.top().second;
    tips.pop();
    if (nodes[tip].links.empty()) continue;
    const AxisGraph::Link link = nodes[tip].links.front();
    if (link.span > std::numbers::pi / 2 * nodes[tip].radius + 2 * smoothing) continue;
    remove_tip(nodes, tip);
    offer(link.node);
  }
}

/// A run of nodes with no fork between its ends.
struct Branch {
  std::vector<int> nodes;
  float length = 0;
  /// That of its last link.
  float span = 0;
};

Branch follow(const Nodes& nodes, int start, AxisGraph::Link link) {
  Branch branch{{start}};
  while (true) {
    const int previous = branch.nodes.back();
    branch.nodes.push_back(link.node);
    branch.length += cv::norm(nodes[link.node].centre - nodes[previous].centre);
    branch.span = link.span;
    const auto& onward = nodes[link.node].links;
    if (onward.size() != 2 || link.node == start) return branch;
    link = onward[onward[0].node == previous ? 1 : 0];
  }
}

/// A branch from a tip to a fork. It is hair if its strength is under 1.
struct Twig {
  Branch branch;
  double strength;

  [[nodiscard]] int fork() const { return branch.nodes.back(); }
};

/// Weakest first within each fork.
std::vector<Twig> find_hair(const AxisGraph& graph, const Pruning& pruning) {
  const Nodes& nodes = graph.nodes;
  std::vector<Twig> hair;
  for (int tip = 0; tip < std::ssize(nodes); ++tip) {
    if (nodes[tip].links.size() != 1) continue;
    Branch branch = follow(nodes, tip, nodes[tip].links.front());
    const AxisGraph::Node& fork = nodes[branch.nodes.back()];
    const double added_reach = std::max(branch.length + nodes[tip].radius - fork.radius, 0.0F);
    const auto share = [](double value, double least) { return value >= least ? 1 : value / least; };
    const double strength = share(branch.span, pruning.least_span * graph.perimeter) *
                            share(branch.length, pruning.least_length) *
                            share(3 * added_reach, pruning.least_length);
    if (fork.links.size() > 2 && strength < 1) hair.push_back({std::move(branch), strength});
  }
  std::ranges::stable_sort(hair, {}, [](const Twig& twig) { return std::pair(twig.fork(), twig.strength); });
  return hair;
}

/// Whether the last of a fork's twigs should carry the line on. Two alike are the corners of a blunt end, and
/// the line should stop between them rather than swerve into one.
bool continues_line(const Twig& strongest, const Twig& next) {
  return strongest.branch.length > 2 * next.branch.length;
}

void cut_hair(AxisGraph& graph, const Pruning& pruning) {
  Nodes& nodes = graph.nodes;
  for (std::vector<Twig> hair; !(hair = find_hair(graph, pruning)).empty();) {
    for (auto first = hair.begin(); first != hair.end();) {
      const auto end = std::ranges::find_if(first, hair.end(),
                                            [&](const Twig& twig) { return twig.fork() != first->fork(); });
      const auto others = std::ssize(nodes[first->fork()].links) - (end - first);
      const int spared = others == 0 ? 2 : static_cast<int>(others == 1 && continues_line(end[-1], end[-2]));
      for (; first != end - spared; ++first) {
        for (std::size_t i = 0; i + 1 < first->branch.nodes.size(); ++i)
          remove_tip(nodes, first->branch.nodes[i]);
      }
      first = end;
    }
  }
}

/// Centres and radii about a pixel apart.
std::vector<cv::Vec3f> even_steps(const Nodes& nodes, const Branch& branch) {
  const auto disc = [&](std::size_t i) {
    const AxisGraph::Node& node = nodes[branch.nodes[i]];
    return cv::Vec3f(node.centre.x, node.centre.y, node.radius);
  };
  const int count = std::max(cvCeil(branch.length), 1);
  const double step = static_cast<double>(branch.length) / count;
  std::vector<cv::Vec3f> discs = {disc(0)};
  double travelled = 0;
  for (std::size_t i = 1; i < branch.nodes.size(); ++i) {
    const cv::Vec3f change = disc(i) - disc(i - 1);
    const double length = std::hypot(change[0], change[1]);
    for (auto n = std::ssize(discs); n < count && static_cast<double>(n) * step < travelled + length; ++n) {
      discs.push_back(disc(i - 1) + change * ((static_cast<double>(n) * step - travelled) / length));
    }
    travelled += length;
  }
  discs.push_back(disc(branch.nodes.size() - 1));
  return discs;
}

/// The ends stay, and no point leaves the inner half of its disc.
Curve smoothed(const std::vector<cv::Vec3f>& discs, double sigma) {
  const int last = static_cast<int>(discs.size()) - 1;
  const auto at = [&](int i) { return cv::Point2f(discs[i][0], discs[i][1]); };
  // Mirrored through its ends, a straight line stays straight.
  const auto extended = [&](int i) {
    return i < 0 ? 2 * at(0) - at(-i) : i > last ? 2 * at(last) - at(2 * last - i) : at(i);
  };
  const int reach = static_cast<int>(std::min<double>(3 * sigma, last));
  const cv::Mat_<float> weights = cv::getGaussianKernel(2 * reach + 1, sigma, CV_32F);
  Curve curve;
  for (int i = 0; i <= last; ++i) {
    cv::Point2f shift;
    for (int offset = -reach; offset <= reach; ++offset)
      shift += (extended(i + offset) - at(i)) * weights(offset + reach);
    const double room = std::max(discs[i][2] - 1.0, 0.0) / 2;
    curve.push_back(at(i) + shift * std::min(room / (cv::norm(shift) + 1e-9), 1.0));
  }
  return curve;
}

}  // namespace

std::vector<Curve> centre_lines(AxisGraph graph, const Pruning& pruning) {
  Nodes& nodes = graph.nodes;
  wear_blunt_tips(nodes, pruning.smoothing);
  cut_hair(graph, pruning);

  std::vector<Curve> curves;
  std::vector<bool> passed(nodes.size());
  // Branches start at tips and forks. What is left after those is a plain ring, which may start anywhere.
  for (const bool rings : {false, true}) {
    for (int start = 0; start < std::ssize(nodes); ++start) {
      const AxisGraph::Node& node = nodes[start];
      if (node.removed || passed[start] || (node.links.size() == 2) != rings) continue;
      if (node.links.empty()) curves.push_back({node.centre});
      for (const AxisGraph::Link& link : node.links) {
        if (passed[link.node]) continue;
        const Branch branch = follow(nodes, start, link);
        for (std::size_t i = 1; i + 1 < branch.nodes.size(); ++i) passed[branch.nodes[i]] = true;
        curves.push_back(smoothed(even_steps(nodes, branch), 2 * pruning.smoothing));
      }
      passed[start] = true;
    }
  }
  return curves;
}

}  // namespace stimforge
