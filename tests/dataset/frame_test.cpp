#include "stimforge/selection/frame.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/io/image.hpp"
#include "support/about.hpp"
#include "support/checks.hpp"
#include "support/synthetic_coco.hpp"

namespace stimforge::test {

using Crop = FrameOptions::Crop;

TEST_CASE("crops centre, slide, shrink and pad as they say") {
  const auto window = [](Crop crop, cv::Rect object) {
    return frame_window({.crop = crop}, {640, 480}, object);
  };
  CHECK(window(Crop::center, {10, 10, 50, 50}) == cv::Rect2d(80, 0, 480, 480));
  CHECK(window(Crop::slide, {300, 10, 50, 50}) == cv::Rect2d(80, 0, 480, 480));
  CHECK(window(Crop::slide, {10, 10, 50, 50}) == cv::Rect2d(10, 0, 480, 480));
  CHECK(window(Crop::slide, {550, 10, 50, 50}) == cv::Rect2d(120, 0, 480, 480));
  CHECK(cv::Rect(window(Crop::object, {200, 200, 70, 30})) == cv::Rect(185, 165, 100, 100));
  CHECK(cv::Rect(window(Crop::object, {0, 440, 70, 30})) == cv::Rect(0, 380, 100, 100));
  CHECK(cv::Rect(window(Crop::object, {100, 100, 400, 100})) == cv::Rect(60, 0, 480, 480));
  CHECK(cv::Rect(window(Crop::object, {20, 200, 600, 80})) == cv::Rect(20, -60, 600, 600));
  CHECK(window(Crop::whole, {}) == cv::Rect2d(0, -80, 640, 640));
}

TEST_CASE("image and mask stay aligned to a twentieth of a pixel at any scale") {
  SyntheticCoco coco;
  const cv::Rect box(57, 33, 41, 52);
  coco.add({{"bear", box}});
  const Dataset dataset = read_coco(coco.annotations(), coco.images());
  cv::Mat photo = flat_image({160, 120}, CV_8UC1, 60);
  photo(box) = 190;

  const auto centroid = [](const cv::Mat& image) {
    const cv::Moments moments = cv::moments(image);
    return cv::Point2d(moments.m10, moments.m01) / moments.m00;
  };
  for (const cv::Size size : {cv::Size(47, 47), {120, 120}, {512, 512}, {300, 200}}) {
    for (const Crop crop : {Crop::center, Crop::object}) {
      const auto [scene, window] =
          frame_photo(dataset, dataset.instances[0], {.size = size, .crop = crop}, encode_png(photo));
      const double enlargement = size.width / window.width;
      const cv::Point2d expected =
          (cv::Point2d(box.tl() + box.br()) / 2 - window.tl()) * enlargement - cv::Point2d(0.5, 0.5);
      CHECK(cv::norm(centroid(scene.mask) - expected) < 0.05);
      CHECK(cv::norm(centroid(scene.image - 60) - expected) < 0.05);
      CHECK(cv::sum(scene.mask)[0] / 255 == about(box.area() * enlargement * enlargement, 0.005));
    }
  }
}

TEST_CASE("others of the category join the mask, crowds too, but not the box") {
  SyntheticCoco coco;
  coco.add({{"zebra", {30, 10, 20, 20}}, {"zebra", {100, 80, 30, 20}, true}, {"dog", {70, 50, 10, 10}}});
  const Dataset dataset = read_coco(coco.annotations(), coco.images());
  const FramedObject joined = frame_object(dataset, dataset.instances[0], {.size = {120, 120}});
  CHECK(cv::countNonZero(joined.mask) == 1000);
  CHECK(joined.box == cv::Rect(10, 10, 20, 20));
  CHECK(cv::countNonZero(frame_object(dataset, dataset.instances[0],
                                      {.size = {120, 120}, .mask = FrameOptions::Mask::instance})
                             .mask) == 400);
}

}  // namespace stimforge::test
