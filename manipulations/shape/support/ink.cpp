#include "stimforge/manipulations/shape/support/ink.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"

namespace stimforge {

Scene draw_shape(Scene scene, const cv::Mat& shape, const InkOptions& options) {
  const auto flat = [&](cv::Size size, double level) { return flat_image(size, scene.image.type(), level); };
  if (options.background == ShapeBackground::plain || scene.ground.empty()) {
    scene.ground = flat(shape.size(), options.level);
  }
  scene.mask = shape;
  scene.box = cv::boundingRect(shape);
  scene.image = scene.ground.clone();
  if (!scene.box.empty()) {
    blend(flat(scene.box.size(), options.ink), scene.ground(scene.box), shape(scene.box))
        .copyTo(scene.image(scene.box));
  }
  return scene;
}

}  // namespace stimforge
