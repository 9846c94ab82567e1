#pragma once

#include <vector>

#include "stimforge/manipulations/art/support/subject.hpp"
#include "stimforge/operator/region.hpp"

namespace stimforge::art {

/// The part that the styles which fill a region share. They work the object more finely than its setting, and
/// keep the colours of the two apart.
class Composition {
 public:
  /// `emphasis` scales how far the setting is calmed, and shaded or lit where the object would melt into it.
  Composition(const Scene& scene, const RegionMasks& region, double zoom, float emphasis);

  struct Part {
    Subject subject;
    bool is_object = false;
  };

  [[nodiscard]] const Sheet& sheet() const { return sheet_; }
  /// From back to front. Their shapes do not overlap.
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

  /// The scene with `canvas` (RGB) in it. If the object was made in front of a setting, `front_cover` (the
  /// canvas's share of it, 0 to 1) becomes the mask.
  [[nodiscard]] Scene finished(Scene scene, const cv::Mat& canvas, const cv::Mat1f& front_cover) const;

 private:
  Sheet sheet_;
  std::vector<Part> parts_;
};

}  // namespace stimforge::art
