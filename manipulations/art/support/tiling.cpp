#include "stimforge/manipulations/art/support/tiling.hpp"

#include <algorithm>
#include <array>

#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {
namespace {

/// Cuts two neighbours along the side of either that parts them best, halfway across their gap or overlap.
void cut_apart(Tessera& a, Tessera& b) {
  const cv::Point2f offset = b.centre - a.centre;
  float widest = -INFINITY;
  cv::Point2f outward;
  for (const cv::Point2f axis :
       {a.sides[0].outward, a.sides[1].outward, b.sides[0].outward, b.sides[1].outward}) {
    const cv::Point2f direction = axis.dot(offset) < 0 ? -axis : axis;
    const float gap = direction.dot(offset) - a.reach(direction) - b.reach(-direction);
    if (gap > widest) std::tie(widest, outward) = std::pair(gap, direction);
  }
  if (widest > tessera_growth) return;
  // The object keeps its shape, and the setting gives way.
  const float share = a.is_object == b.is_object ? 0.5F : b.is_object ? 1 : 0;
  const float span = outward.dot(offset);
  const float distance = std::clamp(a.reach(outward) + widest * share, 0.1F * span, 0.9F * span);
  a.cuts.push_back({outward, distance});
  b.cuts.push_back({-outward, span - distance});
}

/// The two greatest depths at each pixel, and who holds the first.
struct Claims {
  float* first;
  float* second;
  float* facing;
  int* owner;
  int cols;
};

STIMFORGE_VECTORISED void stake_claim(const std::vector<Cut>& cuts, int index, cv::Point2f centre,
                                      float scale, cv::Rect area, const Claims claims) {
  constexpr int lanes = 16;
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int left = area.x; left < area.x + area.width; left += lanes) {
      std::array<float, lanes> depth{};
      std::array<float, lanes> facing{};
      depth.fill(1e9F);
      for (const Cut cut : cuts) {
        const float at_left = cut.distance * scale - cut.outward.dot(cv::Point2f(left, y) - centre);
        const float lit = cut.outward.dot(towards_light);
#pragma omp simd
        for (int lane = 0; lane < lanes; ++lane) {
          const float distance = at_left - cut.outward.x * lane;
          const float least = depth[lane];
          const float faced = facing[lane];
          facing[lane] = distance < least ? lit : faced;
          depth[lane] = distance < least ? distance : least;
        }
      }
      const int count = std::min(lanes, claims.cols - left);
#pragma omp simd
      for (int lane = 0; lane < count; ++lane) {
        const int i = y * claims.cols + left + lane;
        const float own = depth[lane];
        const float faced = facing[lane];
        const float first = claims.first[i];
        const float second = claims.second[i];
        const float old_facing = claims.facing[i];
        const int old_owner = claims.owner[i];
        claims.second[i] = std::max(second, std::min(first, own));
        claims.first[i] = std::max(first, own);
        claims.facing[i] = own > first ? faced : old_facing;
        claims.owner[i] = own > first ? index : old_owner;
      }
    }
  }
}

}  // namespace

void fit_together(std::vector<Tessera>& tesserae) {
  std::ranges::stable_sort(tesserae, {}, [](const Tessera& tessera) { return tessera.centre.y; });
  std::vector<float> radii;
  float largest = 0;
  for (const Tessera& tessera : tesserae) {
    const auto& sides = tessera.sides;
    const cv::Point2f corner(std::max(sides[0].distance, sides[2].distance),
                             std::max(sides[1].distance, sides[3].distance));
    largest = std::max(largest, radii.emplace_back(length_of(corner) + tessera_growth / 2));
  }
  for (std::size_t a = 0; a < tesserae.size(); ++a) {
    for (std::size_t b = a + 1; b < tesserae.size(); ++b) {
      const cv::Point2f offset = tesserae[b].centre - tesserae[a].centre;
      if (offset.y > radii[a] + largest) break;
      if (offset.dot(offset) < (radii[a] + radii[b]) * (radii[a] + radii[b]))
        cut_apart(tesserae[a], tesserae[b]);
    }
  }
}

Tiling::Tiling(const std::vector<Tessera>& tesserae, const Sheet& sheet)
    : owner(sheet.canvas_size(), 0), inset(sheet.canvas_size(), -1e4F), facing(sheet.canvas_size(), 0.0F) {
  const float scale = sheet.scale();
  cv::Mat1f second = inset.clone();
  for (int i = 0; i < std::ssize(tesserae); ++i) {
    stake_claim(tesserae[i].cuts, i, sheet.on_canvas(tesserae[i].centre), scale,
                tesserae[i].pixels(tessera_growth, scale, owner.size()),
                {inset[0], second[0], facing[0], owner[0], owner.cols});
  }
  // No tessera spreads far into a gap, so its corners stay blunt.
  std::transform(inset[0], inset[0] + inset.total(), second[0], inset[0],
                 [&](float own, float other) { return std::min((own - other) / 2, own + 2.2F * scale); });
}

}  // namespace stimforge::art
