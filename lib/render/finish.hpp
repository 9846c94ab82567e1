#pragma once

#include "stimforge/core/random.hpp"
#include "stimforge/render/batch.hpp"
#include "stimforge/render/texture.hpp"

namespace stimforge {

/// Stretches of one coordinate of a surface: where each pixel lies, and how much it covers.
struct Footprints {
  Numbers middle;
  Numbers width;

  /// The share that lies between `low` and `high`.
  [[nodiscard]] Numbers within(const Numbers& low, const Numbers& high) const;
  [[nodiscard]] Numbers within(float low, float high) const {
    return within(Numbers::Constant(low), Numbers::Constant(high));
  }
  /// The share that lies in stripes of `breadth`, centred on each multiple of `spacing`.
  [[nodiscard]] Numbers within_stripes(float spacing, float breadth) const;
};

/// Smooth noise without edges, around 0.5, in three independent channels.
Texture noise_texture(Random& random);
Triples sample_all(const Texture& texture, const Numbers& u, const Numbers& v, const Numbers& level);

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
  [[nodiscard]] Triples color_at(Footprints along, const Footprints& across, const Texture& noise) const;
};

/// Linear RGB from a hue in degrees, and saturation and value from 0 to 1.
cv::Vec3f color_of(double hue, double saturation, double value);

Finish draw_floor(Random& random);
Finish draw_wall(Random& random);
Finish draw_terrain(Random& random);

}  // namespace stimforge
