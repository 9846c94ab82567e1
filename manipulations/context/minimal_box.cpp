#include <cmath>

#include <opencv2/core.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/context/support/crop.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {
namespace {

struct MinimalBoxOptions {
  Length margin = pixels(0);
  double level = mid_gray;
};

Scene minimal_box(Scene scene, const MinimalBoxOptions& options, StepInputs& /*inputs*/) {
  const double margin =
      std::min<double>(scene.in_pixels(options.margin), scene.image.rows + scene.image.cols);
  const cv::Rect box = scene.box.empty() ? scene.box : padded(scene.box, cvRound(margin), scene.image.size());
  return only_within(std::move(scene), box, options.level);
}

}  // namespace

Operator declare_minimal_box() {
  return Declaration<MinimalBoxOptions>(
             "minimal_box", "Grays out everything beyond the chosen instance's bounding box.", minimal_box)
      .needs_mask()
      .takes_bytes([](const MinimalBoxOptions& options) { return is_byte(options.level); })
      .changes_mask()
      .parameter("margin", &MinimalBoxOptions::margin, "Context to keep on every side of the box.", {0})
      .parameter("level", &MinimalBoxOptions::level, "The gray to fill with.", {0, 255, "gray level"});
}

}  // namespace stimforge
