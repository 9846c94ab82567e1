#include "stimforge/render/finish.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"

namespace stimforge {
namespace {

constexpr int noise_side = 256;

/// Continuous, and within 0.09: a float's bits are its logarithm, in straight pieces.
float rough_log2(float value) {
  return static_cast<float>(std::bit_cast<std::int32_t>(value)) * 0x1p-23F - 127;
}

float zigzag(float value) { return std::abs(value - static_cast<float>(cvRound(value))); }

/// From -1 to 1, unrelated between neighbouring pieces.
float piece_tone(int column, int row) {
  std::uint32_t bits =
      static_cast<std::uint32_t>(column) * 0x9E3779B1U + static_cast<std::uint32_t>(row) * 0x85EBCA77U;
  bits = (bits ^ bits >> 15U) * 0x2C1B3C6DU;
  return static_cast<float>(bits >> 8U) * 0x1p-23F - 1;
}

/// 1 for a footprint inside one piece, down to 0 for one centred on a joint.
float inside_piece(Footprint footprint, float length, int index) {
  const float from_start = footprint.middle - static_cast<float>(index) * length;
  return std::min(2 * std::min(from_start, length - from_start) / footprint.width, 1.0F);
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

cv::Vec3f Finish::color_at(Footprint along, Footprint across, const Texture& noise) const {
  float tone = 1;
  float joint = 0;
  float grain_shift = 0;
  if (piece[0] > 0) {
    const int row = cvFloor(across.middle / piece[1]);
    along.middle += static_cast<float>(row) * stagger * piece[0];
    const int column = cvFloor(along.middle / piece[0]);
    grain_shift = piece_tone(column, row);
    tone += (variety * grain_shift + ((row + column) % 2 == 0 ? chequer : -chequer)) *
            inside_piece(along, piece[0], column) * inside_piece(across, piece[1], row);
    joint = 1 - (1 - along.within_stripes(piece[0], joint_width)) *
                    (1 - across.within_stripes(piece[1], joint_width));
  }
  const float texels = noise_side * noise_side * along.width * across.width / (grain_size[0] * grain_size[1]);
  const cv::Vec2f place(along.middle / grain_size[0], across.middle / grain_size[1] + grain_shift);
  // Sheared to and fro, so that the noise's repeats do not line up towards the horizon.
  const cv::Vec3f speckle = noise.sample(
      place + cv::Vec2f(zigzag(place[1] * 0.173F), zigzag(place[0] * 0.237F)) * 1.5F, rough_log2(texels) / 2);
  const cv::Vec3f mottle = cv::Vec3f::all(speckle[0] - 0.5F) + cv::Vec3f(0.3F, 0, 0) * (speckle[1] - 0.5F);
  return mix(color.mul(cv::Vec3f::all(tone) + mottle * grain), joint_color, joint);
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
