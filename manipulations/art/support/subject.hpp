#pragma once

#include "stimforge/manipulations/art/support/outline.hpp"
#include "stimforge/manipulations/art/support/sheet.hpp"

namespace stimforge::art {

/// What a style depicts, in working pixels.
struct Subject {
  /// Its own RGB, continued past its edge, so that filters see neither that edge nor what lies beyond.
  cv::Mat3f colors;
  /// 255 inside.
  cv::Mat1b shape;
  /// Empty where the subject has no edge of its own to draw.
  Outline outline;
  /// The distance from the outline, 0 outside.
  cv::Mat1f depth;

  /// Sets the shape and the depth.
  void reshape(const cv::Mat1b& new_shape);
};

/// The whole sheet, known from the non-zero pixels of `readable`, or from all if that is empty.
Subject whole_subject(const Sheet& sheet, const cv::Mat& image, const cv::Mat& readable = {});

/// The scene's object with a smooth outline. No pixel that holds any context is read.
Subject object_subject(const Sheet& sheet, const Scene& scene);

}  // namespace stimforge::art
