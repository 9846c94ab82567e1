#include "stimforge/render/finish.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"

namespace stimforge {
namespace {

constexpr int noise_side = 256;

Numbers zigzag(const Numbers& values) { return (values - values.rint()).abs(); }

/// From -1 to 1, unrelated between neighbouring pieces.
float piece_tone(int column, int row) {
  std::uint32_t bits =
      static_cast<std::uint32_t>(column) * 0x9E3779B1U + static_cast<std::uint32_t>(row) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15U) * 0x2C1B3C6DU;
  return static_cast<float>(static_cast<int>(bits >> 8U)) * 0x1p-23F - 1;
}

/// 1 for a footprint inside one piece, down to 0 for one centred on a joint.
Numbers inside_piece(const Footprints& footprints, float length) {
  return (2 * length * zigzag(footprints.middle / length) / footprints.width).min(1);
}

/// Braces keep the draws in order, which the arguments of a call would not.
cv::Vec3f draw_color(Random& random, cv::Vec2d hue, cv::Vec2d saturation, cv::Vec2d value) {
  const std::array drawn{random.uniform(hue[0], hue[1]), random.uniform(saturation[0], saturation[1]),
                         random.uniform(value[0], value[1])};
  return color_of(drawn[0], drawn[1], drawn[2]);
}

Finish tiled(const cv::Vec3f& color, float grain, const cv::Vec2f& piece, float stagger, float joint_tone) {
  return {.color = color,
          .grain = grain,
          .piece = piece,
          .stagger = stagger,
          .variety = 0.1F,
          .joint_width = 0.008F,
          .joint_color = color * joint_tone};
}

}  // namespace

Numbers Footprints::within(const Numbers& low, const Numbers& high) const {
  return ((middle + width / 2).min(high) - (middle - width / 2).max(low)).max(0) / width;
}

Numbers Footprints::within_stripes(float spacing, float breadth) const {
  const Numbers start = middle + (breadth - width) / 2;
  const Numbers first = start - (start / spacing).floor() * spacing;
  const Numbers whole = ((first + width) / spacing).floor();
  return (whole * breadth + (first + width - whole * spacing).min(breadth) - first.min(breadth)) / width;
}

Triples sample_all(const Texture& texture, const Numbers& u, const Numbers& v, const Numbers& level) {
  Triples colors;
  for (int i = 0; i < batch_size; ++i) {
    const cv::Vec3f color = texture.sample({u[i], v[i]}, level[i]);
    colors.x[i] = color[0];
    colors.y[i] = color[1];
    colors.z[i] = color[2];
  }
  return colors;
}

Texture noise_texture(Random& random) {
  cv::Mat noise(4, 4, CV_32FC3, cv::Scalar::all(0));
  for (float strength = 1;; strength *= 0.85F) {
    cv::Mat octave(noise.size(), noise.type());
    random.fill_normal({octave.ptr<float>(), octave.total() * 3});
    cv::scaleAdd(octave, strength, noise, noise);
    if (noise.rows == noise_side) break;
    // Enlarged with its far sides attached, so that it still repeats without a seam.
    const cv::Rect middle({4, 4}, noise.size() * 2);
    cv::Mat wrapped;
    cv::copyMakeBorder(noise, wrapped, 2, 2, 2, 2, cv::BORDER_WRAP);
    cv::pyrUp(wrapped, noise);
    noise = noise(middle).clone();
  }
  noise -= cv::mean(noise);
  noise.convertTo(noise, CV_32F, 20, 186);
  return Texture(to_bytes(noise));
}

Triples Finish::color_at(Footprints along, const Footprints& across, const Texture& noise) const {
  Numbers tone = Numbers::Ones();
  Numbers joint = Numbers::Zero();
  Numbers luck = Numbers::Zero();
  if (piece[0] > 0) {
    const Numbers row = (across.middle / piece[1]).floor();
    along.middle += row * stagger * piece[0];
    const Numbers column = (along.middle / piece[0]).floor();
    for (int i = 0; i < batch_size; ++i)
      luck[i] = piece_tone(static_cast<int>(column[i]), static_cast<int>(row[i]));
    const Numbers square = 1 - 4 * zigzag((row + column) / 2);
    tone +=
        (variety * luck + chequer * square) * inside_piece(along, piece[0]) * inside_piece(across, piece[1]);
    joint = 1 - (1 - along.within_stripes(piece[0], joint_width)) *
                    (1 - across.within_stripes(piece[1], joint_width));
  }
  const Numbers u = along.middle / grain_size[0];
  const Numbers v = across.middle / grain_size[1] + luck;
  const Numbers texels =
      along.width * across.width * (noise_side * noise_side / (grain_size[0] * grain_size[1]));
  // Sheared to and fro, so that the noise's repeats do not line up towards the horizon.
  const Triples speckle =
      sample_all(noise, u + 1.5F * zigzag(v * 0.173F), v + 1.5F * zigzag(u * 0.237F), texels.log2() / 2);
  tone += grain * (speckle.x - 0.5F);
  return mix(Triples{tone + 0.3F * grain * (speckle.y - 0.5F), tone, tone} * color, joint_color, joint);
}

cv::Vec3f color_of(double hue, double saturation, double value) {
  cv::Mat_<cv::Vec3f> pixel(1, 1, cv::Vec3f(hue, saturation, value));
  cv::cvtColor(pixel, pixel, cv::COLOR_HSV2RGB);
  return to_linear_light(pixel * 255).at<cv::Vec3f>(0) / 255;
}

Finish draw_floor(Random& random) {
  const auto side = static_cast<float>(random.uniform(0.3, 0.55));
  switch (random.below(5)) {
    case 0:
    case 1: {
      Finish boards = tiled(draw_color(random, {24, 36}, {0.3, 0.55}, {0.58, 0.8}), 1.2F,
                            {4 * side, side / 3}, 0.38F, 0.4F);
      boards.grain_size = {12, 1};
      boards.variety = 0.2F;
      boards.joint_width = 0.005F;
      return boards;
    }
    case 2:
      return tiled(draw_color(random, {10, 220}, {0.03, 0.2}, {0.62, 0.8}), 0.5F, {side, side}, 0, 0.45F);
    case 3: {
      Finish chessboard =
          tiled(draw_color(random, {0, 360}, {0.03, 0.2}, {0.62, 0.72}), 0.4F, {side, side}, 0, 0.7F);
      chessboard.chequer = 0.35F;
      return chessboard;
    }
    default:
      return {.color = draw_color(random, {0, 360}, {0.08, 0.22}, {0.55, 0.7}),
              .grain = 0.8F,
              .grain_size = {1, 1}};
  }
}

Finish draw_wall(Random& random) {
  switch (random.below(5)) {
    case 0: {
      Finish bricks =
          tiled(draw_color(random, {10, 30}, {0.25, 0.45}, {0.68, 0.8}), 0.7F, {0.3F, 0.11F}, 0.5F, 1);
      bricks.variety = 0.22F;
      bricks.joint_width = 0.012F;
      bricks.joint_color = {0.6F, 0.58F, 0.54F};
      return bricks;
    }
    case 1:
      return tiled(draw_color(random, {20, 220}, {0.05, 0.2}, {0.72, 0.84}), 0.3F, {0.35F, 20}, 0, 0.6F);
    default:
      return {.color = draw_color(random, {0, 360}, {0.04, 0.17}, {0.74, 0.86}), .grain = 0.15F};
  }
}

Finish draw_terrain(Random& random) {
  switch (random.below(4)) {
    case 0:
      return {.color = draw_color(random, {30, 42}, {0.25, 0.4}, {0.7, 0.82}),
              .grain = 0.9F,
              .grain_size = {2.5F, 2.5F}};
    case 1:
      return tiled(draw_color(random, {20, 50}, {0.03, 0.15}, {0.6, 0.72}), 0.8F, {0.6F, 0.4F}, 0.5F, 0.4F);
    default:
      return {.color = draw_color(random, {65, 100}, {0.4, 0.55}, {0.52, 0.62}),
              .grain = 1.8F,
              .grain_size = {2, 2}};
  }
}

}  // namespace stimforge
