#pragma once

#include <algorithm>

#include "stimforge/core/random.hpp"
#include "stimforge/render/texture.hpp"

namespace stimforge {

/// A stretch of one coordinate of a surface: where a pixel lies, and how much it covers.
struct Footprint {
  float middle;
  float width;

  /// The share that lies between `low` and `high`.
  [[nodiscard]] float within(float low, float high) const {
    return std::max(std::min(middle + width / 2, high) - std::max(middle - width / 2, low), 0.0F) / width;
  }

  /// The share that lies in stripes of `breadth`, centred on each multiple of `spacing`.
  [[nodiscard]] float within_stripes(float spacing, float breadth) const {
    const float start = middle + (breadth - width) / 2;
    const float first = start - static_cast<float>(cvFloor(start / spacing)) * spacing;
    if (first >= breadth && first + width <= spacing) return 0;
    const auto whole = static_cast<float>(cvFloor((first + width) / spacing));
    return (whole * breadth + std::min(first + width - whole * spacing, breadth) - std::min(first, breadth)) /
           width;
  }
};

/// Smooth noise without edges, from 0 to 1, in three independent channels.
Texture noise_texture(Random& random);

/// How a floor or wall is covered: boards, tiles or bricks, or one piece. Lengths are in object sizes.
struct Finish {
  /// Linear RGB.
  cv::Vec3f color;
  /// The contrast of the grain, and the length and breadth over which it repeats.
  float grain = 0;
  cv::Vec2f grain_size = {4, 4};
  /// The length and breadth of a piece, or zero.
  cv::Vec2f piece = {};
  /// How far each row is shifted from the last, in pieces.
  float stagger = 0;
  /// The contrast between pieces: at random, and as on a chessboard.
  float variety = 0;
  float chequer = 0;
  float joint_width = 0;
  cv::Vec3f joint_color = {};

  /// The mean colour over a pixel's footprint, so that distant detail fades and never aliases.
  [[nodiscard]] cv::Vec3f color_at(Footprint along, Footprint across, const Texture& noise) const;
};

inline cv::Vec3f mix(const cv::Vec3f& from, const cv::Vec3f& to, float share) {
  return from + (to - from) * share;
}

/// Linear RGB from a hue in degrees, and saturation and value from 0 to 1.
cv::Vec3f color_of(double hue, double saturation, double value);

Finish draw_floor(Random& random);
Finish draw_wall(Random& random);
Finish draw_terrain(Random& random);

}  // namespace stimforge
