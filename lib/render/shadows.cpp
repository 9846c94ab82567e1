#include "stimforge/render/shadows.hpp"

#include <cmath>
#include <numbers>
#include <span>

#include "stimforge/render/camera.hpp"
#include "stimforge/render/rows.hpp"

namespace stimforge {
namespace {

constexpr int period = 4;
constexpr int phases = period * period;
constexpr int tile_side = period * period;
constexpr int sun_rays = 2;
constexpr int sky_rays = 6;
/// Rays start this far off the surface, so that the facets of a smoothly shaded mesh do not shadow each
/// other.
constexpr float clearance = 0.003F;

/// Directions spread evenly over the cap within `degrees` of `axis`, along a Fibonacci spiral.
std::vector<cv::Vec3f> spread_around(const cv::Vec3f& axis, double degrees, int count) {
  const cv::Vec3f across =
      cv::normalize(axis.cross(std::abs(axis[0]) < 0.9F ? cv::Vec3f(1, 0, 0) : cv::Vec3f(0, 1, 0)));
  std::vector<cv::Vec3f> directions;
  for (int i = 0; i < count; ++i) {
    const double along = 1 - (1 - std::cos(to_radians(degrees))) * (i + 0.5) / count;
    const double angle = 2 * std::numbers::pi * std::numbers::phi * i;
    directions.push_back(axis * along + (across * std::cos(angle) + axis.cross(across) * std::sin(angle)) *
                                            std::sqrt(1 - along * along));
  }
  return directions;
}

/// For the sun, then the sky: the light that was blocked, and the light that was sought.
using Tally = cv::Vec4f;

/// Tests the 16 pixels of one tile that share a phase, and so their directions.
void tally_phase(const Tracer& tracer, const Layer& layer,
                 const std::array<std::vector<cv::Vec3f>, 2>& lights, cv::Point tile, int phase,
                 cv::Mat_<Tally>& tallies) {
  Packet<cv::Vec3f> origins;
  Packet<cv::Vec3f> normals;
  Packet<Tally*> slots{};
  for (int lane = 0; lane < packet_size; ++lane) {
    const cv::Point pixel =
        tile + cv::Point(lane % period, lane / period) * period + cv::Point(phase % period, phase / period);
    if (pixel.x >= tallies.cols || pixel.y >= tallies.rows) continue;
    const Patch& patch = layer.row(pixel.y)[pixel.x];
    origins[lane] = patch.position + patch.normal * clearance;
    normals[lane] = patch.normal;
    slots[lane] = &tallies(pixel);
  }
  for (int light = 0; light < 2; ++light) {
    for (std::size_t i = phase; i < lights[light].size(); i += phases) {
      const cv::Vec3f& direction = lights[light][i];
      Packet<float> weights;
      unsigned wanted = 0;
      for (int lane = 0; lane < packet_size; ++lane) {
        weights[lane] = std::max(normals[lane].dot(direction), 0.0F);
        wanted |= static_cast<unsigned>(weights[lane] > 0) << lane;
      }
      if (wanted == 0) continue;
      const Lanes blocked = tracer.blocked(origins, direction, wanted);
      for (int lane = 0; lane < packet_size; ++lane) {
        if (!(weights[lane] > 0)) continue;
        (*slots[lane])[2 * light] += blocked[lane] ? weights[lane] : 0;
        (*slots[lane])[2 * light + 1] += weights[lane];
      }
    }
  }
}

bool on_one_surface(const Patch& a, const Patch& b) {
  const cv::Vec3f apart = b.position - a.position;
  const float lift = apart.dot(a.normal);
  return a.normal.dot(b.normal) > 0.5F && lift * lift <= 0.25F * apart.dot(apart) + clearance * clearance;
}

/// Sums one period of tallies along `step`.
cv::Mat_<Tally> gather(const Layer& layer, const cv::Mat_<Tally>& tallies, cv::Point step) {
  cv::Mat_<Tally> sums = tallies.clone();
  const cv::Rect frame({}, tallies.size());
  for_each_row(tallies.rows, [&](int y) {
    for (int x = 0; x < tallies.cols; ++x) {
      const Patch& patch = layer.row(y)[x];
      if (!patch.is_surface()) continue;
      for (const int offset : {-2, -1, 1, 2}) {
        const cv::Point other = cv::Point(x, y) + step * offset;
        if (!frame.contains(other) || !on_one_surface(patch, layer.row(other.y)[other.x])) continue;
        sums(y, x) += tallies(other) * (std::abs(offset) == period / 2 ? 0.5F : 1.0F);
      }
    }
  });
  return sums;
}

}  // namespace

Shadows cast_shadows(const Tracer& tracer, const Layer& layer, const Lighting& lighting) {
  const std::array lights = {spread_around(lighting.to_sun, lighting.sun_radius, sun_rays * phases),
                             spread_around({0, 1, 0}, 180, sky_rays * phases)};
  cv::Mat_<Tally> tallies(layer.size(), Tally());
  for_each_row((tallies.rows + tile_side - 1) / tile_side, [&](int row) {
    for (int x = 0; x < tallies.cols; x += tile_side) {
      for (int phase = 0; phase < phases; ++phase) {
        tally_phase(tracer, layer, lights, {x, row * tile_side}, phase, tallies);
      }
    }
  });
  tallies = gather(layer, gather(layer, tallies, {1, 0}), {0, 1});

  Shadows shadows(layer.size());
  std::ranges::transform(std::span(tallies[0], tallies.total()), shadows[0], [](const Tally& tally) {
    return cv::Vec2f(tally[0] / std::max(tally[1], 1e-9F), tally[2] / std::max(tally[3], 1e-9F));
  });
  return shadows;
}

}  // namespace stimforge
