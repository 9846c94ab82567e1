#include <algorithm>
#include <vector>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/operator/operator.hpp"

namespace stimforge {
namespace {

struct ShuffleGridOptions {
  int pieces = 4;
};

/// The pieces that hold none of the object. All have one size; the last few rows and columns may be left
/// over.
std::vector<cv::Rect> free_pieces(const Scene& scene, const ShuffleGridOptions& options,
                                  const RegionMasks& region) {
  const cv::Size size = scene.image.size() / options.pieces;
  std::vector<cv::Rect> pieces;
  for (int index = 0; !size.empty() && index < options.pieces * options.pieces; ++index) {
    const cv::Rect piece({index % options.pieces * size.width, index / options.pieces * size.height}, size);
    if (cv::countNonZero(region.readable(piece)) == size.area()) pieces.push_back(piece);
  }
  return pieces;
}

Scene shuffle_grid(Scene scene, const ShuffleGridOptions& options, StepInputs& inputs) {
  const std::vector<cv::Rect> places = free_pieces(scene, options, inputs.region);
  if (places.size() < 2) fail("fewer than two pieces are free of the object; use more pieces");
  std::vector<cv::Rect> pieces = places;
  while (!std::ranges::equal(pieces, places, std::not_equal_to())) inputs.random.shuffle(pieces);
  const cv::Mat before = scene.ground.empty() ? scene.image : scene.ground;
  scene.image = before.clone();
  for (std::size_t i = 0; i < places.size(); ++i) before(pieces[i]).copyTo(scene.image(places[i]));
  if (!scene.ground.empty()) scene.ground = scene.image;
  return scene;
}

}  // namespace

Operator declare_shuffle_grid() {
  return Declaration<ShuffleGridOptions>("shuffle_grid",
                                         "Cuts the image into a grid, and moves every piece but those that "
                                         "hold the object (Zhang et al. 2020).",
                                         shuffle_grid)
      .regions({Region::context})
      .example("shuffle_grid pieces=8")
      .random()
      .parameter("pieces", &ShuffleGridOptions::pieces, "Along each side.", {2, 256})
      .requires_source("two grid pieces free of the object",
                       [](const Scene& scene, const ShuffleGridOptions& options, const RegionMasks& region) {
                         return free_pieces(scene, options, region).size() >= 2;
                       });
}

}  // namespace stimforge
