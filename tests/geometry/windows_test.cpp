// aperture, occlude and bubbles.
#include <sstream>

#include "geometry/saved.hpp"
#include "support/about.hpp"

namespace stimforge::test {
namespace {

/// With a white object on black, and black to hide it, this is the share that shows.
double light_left(const Scene& result, const Scene& scene) {
  return cv::sum(result.image)[0] / cv::sum(scene.image)[0];
}

Scene white(cv::Size size) { return make_scene(flat_image(size, CV_8UC1, 255)); }

}  // namespace

TEST_CASE("aperture has the stated width, edge and profile in degrees") {
  // 32 pixels a degree.
  const Scene scene = white({256, 200});
  const cv::Mat1b cosine = saved(scene, {"aperture width=6deg edge=1deg level=0"}).image;
  const cv::Mat1b gaussian = saved(scene, {"aperture width=6deg edge=3deg profile=gaussian level=0"}).image;
  double worst = 0;
  for (int y = 0; y < 200; ++y) {
    for (int x = 0; x < 256; ++x) {
      const double radius = std::hypot(x - 127.5, y - 99.5);
      const double rise = std::clamp((96 - radius) / 32, 0.0, 1.0);
      worst = std::max({worst, std::abs(cosine(y, x) - 127.5 * (1 - std::cos(CV_PI * rise))),
                        std::abs(gaussian(y, x) - 255 * std::exp(-0.5 * std::pow(radius * 3.6 / 96, 2)))});
    }
  }
  CHECK(worst < 0.6);
  const auto area = [&](const char* step) { return cv::sum(saved(scene, {step}).image)[0] / 255; };
  CHECK(area("aperture width=6deg height=3deg edge=0 level=0") == about(CV_PI * 96 * 48, 0.001));
  CHECK(area("aperture width=6deg height=3deg edge=0 shape=rectangle level=0") == 192 * 96);
}

TEST_CASE("aperture can follow the object, and spares it when it acts on the context") {
  const Scene scene = make_scene(flat_image({120, 90}, CV_8UC1, 255), box_mask({120, 90}, {20, 30, 20, 10}));
  CHECK(cv::norm(centroid_of(saved(scene, {"aperture center=object width=50px level=0"}).image) -
                 cv::Point2d(30, 35)) < 0.01);
  CHECK(max_difference(saved(scene, {"aperture region=context width=10px level=0"}).image, scene.image,
                       scene.mask) == 0);
}

TEST_CASE(
    "blobs, deletion and bubbles leave the stated share of the object, and the mask shows what is left") {
  for (const cv::Mat& mask : {blob_mask({200, 170}), box_mask({200, 170}, {150, 3, 14, 9})}) {
    const Scene scene = two_levels(mask, 255, 0);
    for (const char* step : {"occlude", "occlude by=deletion", "bubbles level=0"}) {
      for (const double visible : {0.0, 0.05, 0.3, 0.5, 0.9, 1.0}) {
        for (std::uint64_t seed = 0; seed < 3; ++seed) {
          INFO(step, " ", visible);
          const Scene result = saved(scene, {fmt::format("{} visible={}", step, visible)}, seed);
          CHECK(std::abs(light_left(result, scene) - visible) < 0.002);
          CHECK(std::abs(std::stod(result.drawn.at("visible")) - visible) < 0.002);
          // Under bubbles the mask does not fade with the object, or a later step would dim that again.
          const bool is_veiled = result.drawn.contains("bubbles");
          CHECK(max_difference(result.mask,
                               is_veiled ? cv::Mat(scene.mask & (result.mask > 0)) : result.image) <= 1);
          CHECK(cv::norm(result.image, cv::NORM_INF, result.mask == 0) <= 1);
          CHECK_FALSE(result.ground.empty());
          CHECK(result.box == cv::boundingRect(result.mask));
        }
      }
    }
  }
}

TEST_CASE("the share is of the context in that region, and of the image without a mask") {
  const Scene context = two_levels(box_mask({200, 170}, {50, 40, 60, 70}), 0, 255);
  for (const std::string step : {"occlude visible=0.4", "bubbles visible=0.4 level=0"}) {
    CHECK(std::abs(light_left(saved(context, {step + " region=context"}), context) - 0.4) < 0.002);
    CHECK(std::abs(light_left(saved(white({99, 70}), {step}), white({99, 70})) - 0.4) < 0.002);
  }
}

TEST_CASE("the context is about as hidden as the object, however small that is") {
  const Scene scene = make_scene(white({300, 300}).image, box_mask({300, 300}, {100, 100, 8, 8}));
  for (const char* step : {"occlude size=12px", "bubbles sigma=4px level=0"}) {
    for (const double visible : {0.2, 0.5, 0.8}) {
      INFO(step, " ", visible);
      CHECK(std::abs(light_left(saved(scene, {fmt::format("{} visible={}", step, visible)}), scene) -
                     visible) < 0.06);
    }
  }
}

TEST_CASE("deletion removes the parts that blobs hide, and shows only the ground there") {
  const Scene scene = blob_scene({160, 140}, 3, 1);
  const Scene deleted = saved(scene, {"occlude by=deletion"});
  CHECK(max_difference(deleted.mask, saved(scene, {"occlude"}).mask) == 0);
  CHECK(max_difference(deleted.image, scene.image, deleted.mask == 255) == 0);
  CHECK(max_difference(deleted.image, saved(scene, {"remove_object"}).image, deleted.mask == 0) == 0);
}

TEST_CASE("bubbles are the clipped sum of the Gaussians that the manifest lists") {
  for (const char* amount : {"count=12", "visible=0.35"}) {
    const Scene result = saved(white({128, 96}), {fmt::format("bubbles {} sigma=0.5deg level=0", amount)});
    std::istringstream list(result.drawn.at("bubbles"));
    cv::Mat1f window(96, 128, 0.0F);
    int count = 0;
    cv::Point centre;
    double height = 0;
    for (char mark = 0; list >> mark >> mark >> centre.x >> mark >> centre.y >> mark >> height >> mark;
         ++count) {
      for (int y = 0; y < 96; ++y) {
        for (int x = 0; x < 128; ++x)
          window(y, x) += 255 * height * std::exp(-std::pow(cv::norm(cv::Point(x, y) - centre) / 8, 2) / 2);
      }
    }
    if (amount[0] == 'c') CHECK(count == 12);
    CHECK(max_difference(result.image, cv::min(window, 255)) < 1.1);
  }
}

}  // namespace stimforge::test
