#include "stimforge/render/shadows.hpp"

#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/parallel.hpp"
#include "stimforge/render/camera.hpp"

namespace stimforge {
namespace {

constexpr int period = 4;
constexpr int phases = period * period;
/// A tile has one packet of pixels in each phase.
constexpr int tile_side = period * period;
/// Rays start this far off the surface, so that the facets of a smoothly shaded mesh do not shadow each
/// other.
constexpr float clearance = 0.003F;
constexpr float sun_reach = 1e6F;

struct Beam {
  cv::Vec3f direction;
  float reach;
  /// 0 for the sun, 1 for the sky.
  int light;
};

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

/// Beam i belongs to phase i modulo 16.
std::vector<Beam> make_beams(const Lighting& lighting, const ShadowRays& rays) {
  std::vector<Beam> beams;
  for (const cv::Vec3f& direction : spread_around(lighting.to_sun, lighting.sun_radius, rays.sun * phases)) {
    beams.push_back({direction, sun_reach, 0});
  }
  for (const cv::Vec3f& direction : spread_around({0, 1, 0}, 180, rays.sky * phases)) {
    const double share = std::fmod(static_cast<double>(beams.size()) * std::numbers::sqrt2, 1);
    beams.push_back({direction, static_cast<float>(rays.sky_reach * (0.2 + 0.8 * share)), 1});
  }
  return beams;
}

/// Whether a beam from any point in `from` could enter `target`.
bool may_meet(const Bounds& from, const Beam& beam, const Bounds& target) {
  float enters = 0;
  float leaves = beam.reach;
  for (int axis = 0; axis < 3; ++axis) {
    const float rate = 1 / (beam.direction[axis] == 0 ? 1e-20F : beam.direction[axis]);
    const float one = (target.low[axis] - from.high[axis] - 2 * clearance) * rate;
    const float other = (target.high[axis] - from.low[axis] + 2 * clearance) * rate;
    enters = std::max(enters, std::min(one, other));
    leaves = std::min(leaves, std::max(one, other));
  }
  return enters <= leaves;
}

/// Close neighbours count whatever their slope, or a pixel in a crease would be left with its own few rays.
bool on_one_surface(const Patch& a, const Patch& b) {
  constexpr float close = 0.015F;
  const cv::Vec3f apart = b.position - a.position;
  const float lift = apart.dot(a.normal);
  const float squared = apart.dot(apart);
  return squared < close * close || (a.normal.dot(b.normal) > 0.5F && 4 * lift * lift < squared);
}

/// The light that was blocked, from the sun and the sky; then the light that was sought.
using Tally = cv::Vec4f;

class ShadowCaster {
 public:
  ShadowCaster(const Tracer& tracer, const Layer& layer, std::vector<Beam> beams)
      : tracer_(tracer),
        layer_(layer),
        beams_(std::move(beams)),
        frame_({}, layer.size()),
        tallies_(layer.size(), Tally()) {}

  Shadows cast() {
    Shadows shadows(frame_.size(), cv::Vec2f());
    if (frame_.empty()) return shadows;
    // Most of a floor is out of any shadow's way, and is not gathered.
    const cv::Mat_<uchar> all((frame_.size() + cv::Size(tile_side - 1, tile_side - 1)) / tile_side, 1);
    cv::Mat_<uchar> shaded(all.size(), 0);
    for_each_tile(all, [&](const cv::Rect& tile) {
      shaded(tile.y / tile_side, tile.x / tile_side) = tally_tile(tile);
    });
    cv::Mat touched;
    cv::dilate(shaded, touched, {});

    cv::Mat_<Tally> across(frame_.size(), Tally());
    for_each_pixel(touched, [&](cv::Point pixel) { across(pixel) = gather(tallies_, pixel, {1, 0}); });
    for_each_pixel(touched, [&](cv::Point pixel) {
      const Tally sum = gather(across, pixel, {0, 1});
      shadows(pixel) = {sum[0] / std::max(sum[2], 1e-9F), sum[1] / std::max(sum[3], 1e-9F)};
    });
    return shadows;
  }

 private:
  template <typename Work>
  void for_each_tile(const cv::Mat& chosen, const Work& work) const {
    for_each_index(chosen.rows, [&](int row) {
      for (int column = 0; column < chosen.cols; ++column) {
        const cv::Rect tile(column * tile_side, row * tile_side, tile_side, tile_side);
        if (chosen.at<uchar>(row, column) != 0) work(tile & frame_);
      }
    });
  }

  template <typename Work>
  void for_each_pixel(const cv::Mat& chosen, const Work& work) const {
    for_each_tile(chosen, [&](const cv::Rect& tile) {
      for (int y = tile.y; y < tile.br().y; ++y) {
        for (int x = tile.x; x < tile.br().x; ++x) work(cv::Point(x, y));
      }
    });
  }

  [[nodiscard]] const Patch& patch_at(cv::Point pixel) const { return layer_.row(pixel.y)[pixel.x]; }

  [[nodiscard]] Bounds surface_bounds(const cv::Rect& tile) const {
    Bounds bounds;
    for (int y = tile.y; y < tile.br().y; ++y) {
      for (const Patch& patch : std::span(layer_.row(y) + tile.x, tile.width)) {
        if (patch.is_surface()) bounds.include(patch.position);
      }
    }
    return bounds;
  }

  /// Returns whether any light was blocked.
  bool tally_tile(const cv::Rect& tile) {
    const Bounds bounds = surface_bounds(tile);
    if (bounds.low[0] > bounds.high[0]) return false;
    bool is_shaded = false;
    for (int phase = 0; phase < phases; ++phase) is_shaded |= tally_phase(tile, bounds, phase);
    return is_shaded;
  }

  /// The pixels of one phase share their beams, and so make a packet of parallel rays.
  bool tally_phase(const cv::Rect& tile, const Bounds& bounds, int phase) {
    const auto pixel_of = [&](int lane) {
      return tile.tl() + cv::Point(lane % period, lane / period) * period +
             cv::Point(phase % period, phase / period);
    };
    Packet<cv::Vec3f> origins;
    std::array<Packet<float>, 3> normals{};
    for (int lane = 0; lane < packet_size; ++lane) {
      if (!tile.contains(pixel_of(lane))) continue;
      const Patch& patch = patch_at(pixel_of(lane));
      origins[lane] = patch.position + patch.normal * clearance;
      for (int axis = 0; axis < 3; ++axis) normals[axis][lane] = patch.normal[axis];
    }

    std::array<Packet<float>, 4> sums{};
    RaySet shaded;
    for (std::size_t i = phase; i < beams_.size(); i += phases) {
      const Beam& beam = beams_[i];
      Packet<float> weights;
      for (int lane = 0; lane < packet_size; ++lane) {
        const cv::Vec3f normal(normals[0][lane], normals[1][lane], normals[2][lane]);
        weights[lane] = std::max(normal.dot(beam.direction), 0.0F);
        sums[2 + beam.light][lane] += weights[lane];
      }
      if (!may_meet(bounds, beam, tracer_.bounds())) continue;
      unsigned wanted = 0;
      for (int lane = 0; lane < packet_size; ++lane)
        wanted |= static_cast<unsigned>(weights[lane] > 0) << lane;
      const RaySet blocked = wanted == 0 ? 0 : tracer_.blocked(origins, beam.direction, beam.reach, wanted);
      if (blocked.none()) continue;
      for (int lane = 0; lane < packet_size; ++lane)
        sums[beam.light][lane] += blocked[lane] ? weights[lane] : 0;
      shaded |= blocked;
    }

    for (int lane = 0; lane < packet_size; ++lane) {
      if (tile.contains(pixel_of(lane))) {
        tallies_(pixel_of(lane)) = {sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane]};
      }
    }
    return shaded.any();
  }

  /// Sums one period of tallies along `step`.
  [[nodiscard]] Tally gather(const cv::Mat_<Tally>& tallies, cv::Point pixel, cv::Point step) const {
    const Patch& patch = patch_at(pixel);
    Tally sum = tallies(pixel);
    if (!patch.is_surface()) return sum;
    for (const int offset : {-2, -1, 1, 2}) {
      const cv::Point other = pixel + step * offset;
      if (!frame_.contains(other) || !on_one_surface(patch, patch_at(other))) continue;
      sum += tallies(other) * (std::abs(offset) == period / 2 ? 0.5F : 1.0F);
    }
    return sum;
  }

  const Tracer& tracer_;
  const Layer& layer_;
  std::vector<Beam> beams_;
  cv::Rect frame_;
  cv::Mat_<Tally> tallies_;
};

}  // namespace

Shadows cast_shadows(const Tracer& tracer, const Layer& layer, const Lighting& lighting,
                     const ShadowRays& rays) {
  return ShadowCaster(tracer, layer, make_beams(lighting, rays)).cast();
}

}  // namespace stimforge
