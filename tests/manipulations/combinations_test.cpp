// Steps that follow one another, and what they leave of the ground and the edge.
#include "saved.hpp"
#include "support/about.hpp"

namespace stimforge::test {
namespace {

Scene after_all(const std::vector<std::string>& steps, const Scene& scene = photo("coffee", 1)) {
  Supplies supplies;
  supplies.donor = [](DonorKind) { return to_bytes(photo("launch_pad", 1).image); };
  return apply_chain(chain_of(steps), scene, Random(1), supplies);
}

TEST_CASE("on a known ground, a step on one side leaves no halo on the other") {
  const auto check_same = [](const std::vector<std::string>& a, const std::vector<std::string>& b) {
    CHECK(max_difference(after_all(a).image, after_all(b).image) < 1e-3);
  };
  check_same({"fill level=200", "negate region=context"}, {"fill level=55"});
  check_same({"fill level=200", "contrast region=context factor=1"}, {"fill level=200"});
  check_same({"fill level=0", "negate region=object"}, {"negate", "fill level=0"});
  check_same({"fill", "fill region=object"}, {"fill region=image"});
}

TEST_CASE("a known ground picks up no trace of the object") {
  for (const std::string first : {"fill", "fill grow=4px"}) {
    for (const std::string step :
         {"blur sigma=3px", "low_pass", "high_pass", "pixelate", "contrast around=mean", "negate",
          "negate region=context", "set_luminance sd=20", "match_histogram", "scramble_phase width=20"}) {
      INFO(first, ", ", step);
      CHECK(moments(after_all({first, step, "remove_object"}).image).second < 0.01);
    }
  }
}

TEST_CASE("a shape drawn after matching stands on the matched scene") {
  for (const std::string step : {"set_luminance", "set_luminance region=context", "match_histogram"}) {
    const Scene matched = after_all({"swap", step});
    const cv::Mat shape = after_all({"swap", step, "silhouette"}).image;
    CHECK(cv::mean(cv::abs(shape - matched.image), matched.mask == 0)[0] < 1.5);
  }
}

TEST_CASE("matching flags what it does to an object on a plain ground") {
  CHECK(after_all({"fill", "set_luminance sd=54"}).flags.contains("object_clipped"));
  CHECK(after_all({"fill", "match_histogram"}).flags.contains("flat_area_split"));
  CHECK(after_all({"set_luminance mean=200 sd=60"}).flags.contains("clipped"));
  CHECK(after_all({"set_luminance sd=30", "match_histogram"}).flags.empty());
  check_mentions(error_of([] { after_all({"fill", "mooney threshold=median"}); }), {"region=object"});
}

TEST_CASE("a step on the context does not dim what a soft window left of the object") {
  const cv::Mat inside = photo("coffee", 1).mask == 255;
  for (const std::string window : {"bubbles visible=0.3", "aperture edge=50% cut=allow"})
    CHECK(max_difference(after_all({window, "fill"}).image, after_all({window}).image, inside) == 0);
}

TEST_CASE("blur and pixelate reach a limb that is all edge") {
  Scene scene = make_scene(textured_image({64, 64}, 1, 1), flat_image({64, 64}, CV_8UC1, 0));
  scene.mask.rowRange(30, 32) = 230;
  for (const std::string step : {"blur region=object", "pixelate region=object"}) {
    const auto roughness = [](const cv::Mat& image) { return mean_difference(image.row(30), image.row(31)); };
    CHECK(roughness(after(step, scene).image) < roughness(scene.image) / 3);
  }
}

TEST_CASE("a marked box takes nothing from the stated context") {
  Scene scene = make_scene(flat_image({200, 200}, CV_8UC1, 30), flat_image({200, 200}, CV_8UC1, 0));
  scene.mask(scene.box = {90, 90, 16, 16}) = 255;
  const cv::Mat image = after_all({"context_ratio ratio=2 margin=3px", "mark_box"}, scene).image;
  CHECK(cv::countNonZero(image == 30) / 256.0 - 1 == about(2, 0.02));
}

TEST_CASE("a shape's box stays on the chosen instance") {
  Scene scene = make_scene(flat_image({200, 200}, CV_8UC1, 30), flat_image({200, 200}, CV_8UC1, 0));
  scene.mask(scene.box = {20, 30, 30, 40}) = 255;
  scene.mask(cv::Rect(120, 100, 50, 50)) = 255;
  for (const char* step : {"silhouette", "outline", "convex_hull", "skeleton"}) {
    const cv::Rect box = after(step, scene).box;
    CHECK(box.contains(cv::Point(35, 50)));
    CHECK((box & padded(scene.box, 5, {200, 200})) == box);
  }
}

}  // namespace
}  // namespace stimforge::test
