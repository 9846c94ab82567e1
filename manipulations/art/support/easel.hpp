#pragma once

#include <array>

#include "stimforge/core/random.hpp"
#include "stimforge/manipulations/art/support/arc.hpp"

namespace stimforge::art {

/// In working pixels. The paint reaches about a radius past the ends of the arc.
struct BrushStroke {
  Arc arc;
  float radius = 0;
  cv::Vec3f color;
  /// What the bristles add to and take from the colour, as paint that is not fully mixed does.
  cv::Vec3f streak;
  /// Which bristles are used at each end, from 0 to 1.
  std::array<float, 2> bristles{};
  bool is_object = false;
};

/// A canvas that takes thick paint from a bristle brush.
class Easel {
 public:
  /// `underpainting` is RGB of the canvas's size.
  Easel(const Sheet& sheet, const cv::Mat3f& underpainting, const Random& random);

  void paint(const BrushStroke& stroke);

  [[nodiscard]] cv::Vec3f color_at(cv::Point pixel) const {
    return {rgb_[0](pixel), rgb_[1](pixel), rgb_[2](pixel)};
  }
  /// The object's share of the visible paint, 0 to 1.
  [[nodiscard]] const cv::Mat1f& object_cover() const { return object_cover_; }
  /// RGB, with the paint's ridges lit from the top left (Hertzmann 2002).
  [[nodiscard]] cv::Mat3f lit(float relief) const;

 private:
  Sheet sheet_;
  std::array<cv::Mat1f, 3> rgb_;
  cv::Mat1f height_;
  cv::Mat1f object_cover_;
  cv::Mat1f bristles_;
};

}  // namespace stimforge::art
