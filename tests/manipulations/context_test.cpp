#include <map>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

Scene run(const std::string& step, const Scene& scene, std::uint64_t seed = 0) {
  return apply_chain(parse_chain(builtin_operators(), {step}), scene, Random(seed));
}

Scene repainted(Scene scene, const cv::Mat& where) {
  scene.image = scene.image.clone();
  cv::Mat(cv::Scalar::all(255) - scene.image).copyTo(scene.image, where);
  return scene;
}

}  // namespace

TEST_CASE("nothing crosses the outline, not even through the edge pixels") {
  for (const int channels : {1, 3}) {
    const Scene scene = blob_scene({150, 130}, channels, 1);
    for (const std::string step :
         {"blur sigma=6px", "blur sigma=2px light=linear", "jigsaw tile=9px", "texture iterations=2 from="}) {
      for (const std::string region : {"context", "object"}) {
        const std::string text =
            fmt::format("{}{} region={}", step, step.ends_with('=') ? region : "", region);
        CAPTURE(text);
        const cv::Mat inside = scene.mask == (region == "object" ? 255 : 0);
        const cv::Mat result = run(text, scene).image;
        CHECK(max_difference(run(text, repainted(scene, ~inside)).image, result, inside) == 0);
        CHECK(max_difference(result, scene.image, inside) > 10);
      }
    }
  }
}

TEST_CASE("a texture grown over the object sees nothing of it") {
  const Scene scene = blob_scene({96, 96}, 1, 1);
  const std::string step = "texture region=object from=context join=true iterations=3";
  CHECK(max_difference(run(step, repainted(scene, scene.mask)).image, run(step, scene).image,
                       scene.mask == 255) == 0);
}

TEST_CASE("a known ground leaves no halo, and follows the steps that change the context") {
  Scene cut_out = blob_scene({80, 80}, 3, 1);
  cut_out.ground = cut_out.image;
  const cv::Mat black = flat_image({80, 80}, CV_32FC3, 0);
  cut_out.image = blend(black, cut_out.ground, cut_out.mask);
  CHECK(max_difference(run("fill level=0", cut_out).image, black) < 1e-3);

  // Not a blur or jigsaw of the whole image, which moves the object into the context but not into the ground.
  for (const char* step : {"blur region=context sigma=4px", "negate", "jigsaw region=context tile=8px"}) {
    const Scene changed = run(step, cut_out);
    CHECK(max_difference(run("silhouette", changed).image, changed.image, cut_out.mask == 0) == 0);
  }
  const cv::Mat hidden = cut_out.mask == 255;
  CHECK(max_difference(run("blur region=context", cut_out).ground,
                       run("blur", make_scene(cut_out.ground)).image, hidden) == 0);
}

TEST_CASE("blur attenuates a grating as a Gaussian of that sigma does, and leaves no halo") {
  cv::Mat1f grating(64, 256);
  grating.forEach([](float& value, const int* at) {
    value = static_cast<float>(128 + 100 * std::cos(2 * std::numbers::pi * (at[1] + 0.5) / 16));
  });
  const double gain = std::exp(-2 * std::pow(std::numbers::pi * 2 / 16, 2));
  for (const char* step : {"blur sigma=2px", "blur sigma=0.0625deg", "blur sigma=3.125%"}) {
    CHECK(max_difference(run(step, make_scene(grating)).image, (grating - 128) * gain + 128) < 0.02);
  }

  const cv::Mat mask = blob_mask({90, 90}) >= 128;
  const Scene two_tones = make_scene(flat_image(mask.size(), CV_32FC1, 30).setTo(220, mask), mask);
  for (const char* step : {"blur region=context sigma=8px", "blur region=object sigma=8px"}) {
    CHECK(max_difference(run(step, two_tones).image, two_tones.image) < 1e-3);
  }
}

TEST_CASE("every jigsaw cell gets a free tile from elsewhere, as evenly as possible") {
  // Each pixel holds its own position, so the result shows where it came from.
  cv::Mat1f positions(112, 137);
  positions.forEach([](float& value, const int* at) { value = static_cast<float>(at[0] * 137 + at[1]); });
  const Scene scene = make_scene(positions, blob_mask(positions.size()));
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const cv::Mat1f ground = run("jigsaw region=context tile=10px", scene, seed).ground;
    std::map<int, int> uses;
    for (int y = 0; y < ground.rows; y += 10) {
      for (int x = 0; x < ground.cols; x += 10) {
        const cv::Rect cell = cv::Rect(x, y, 10, 10) & cv::Rect({}, ground.size());
        const int origin = static_cast<int>(ground(y, x));
        const cv::Rect tile(origin % 137, origin / 137, 10, 10);
        REQUIRE(tile.tl() != cell.tl());
        REQUIRE(cv::countNonZero(scene.mask(tile)) == 0);
        REQUIRE(max_difference(ground(cell), positions({tile.tl(), cell.size()})) == 0);
        ++uses[origin];
      }
    }
    const auto [fewest, most] =
        std::ranges::minmax_element(uses, {}, [](const auto& use) { return use.second; });
    CHECK(most->second - fewest->second <= 1);
  }
  check_mentions(error_of([&] { run("jigsaw region=context tile=50px", scene); }),
                 {"whole tiles", "smaller tile"});
}

TEST_CASE("minimal_box keeps each instance's box in place, also when mirrored") {
  // Two instances that touch, and a piece that is not known as one.
  const std::vector<cv::Rect> boxes = {{10, 10, 20, 20}, {25, 25, 30, 20}, {70, 2, 5, 6}};
  Scene scene = make_scene(textured_image({80, 60}, 3, 2), cv::Mat::zeros(60, 80, CV_8UC1));
  cv::Mat expected = flat_image({80, 60}, CV_32FC3, mid_gray);
  for (const cv::Rect& box : boxes) {
    scene.mask.row(box.br().y - 1).colRange(box.x, box.br().x) = 255;
    scene.mask.col(box.x).rowRange(box.y, box.br().y) = 255;
    scene.image(box).copyTo(expected(box));
  }
  scene.box = boxes[0];
  scene.other_boxes = {boxes[1]};
  const Scene result = run("minimal_box", scene);
  CHECK(max_difference(result.image, expected) == 0);
  CHECK(max_difference(result.mask, scene.mask) == 0);

  cv::flip(expected, expected, 1);
  CHECK(max_difference(run("minimal_box", run("mirror", scene)).image, expected) == 0);
}

TEST_CASE("fit centres the object at the size asked for") {
  const Scene result = run("fit size=40%", blob_scene({300, 200}, 1, 2));
  CHECK(result.box == cv::boundingRect(result.mask));
  CHECK(std::abs(std::max(result.box.width, result.box.height) - 80) <= 2);
  CHECK(cv::norm(result.box.tl() + result.box.br() - cv::Point(300, 200)) <= 2);
}

TEST_CASE("degenerate textures give a finite image of the input's size, mean and contrast") {
  SKIP_WITHOUT_SHARED("inputs/texture");
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("inputs/texture"))) {
    const cv::Mat image = read_image(entry.path()).pixels;
    for (const int iterations : {5, 50}) {
      for (const int channels : {1, 3}) {
        INFO(entry.path().filename().string(), " after ", iterations, " with ", channels);
        const cv::Mat result =
            run(fmt::format("texture iterations={}", iterations), make_scene(with_channels(image, channels)))
                .image;
        REQUIRE(result.size() == image.size());
        REQUIRE(cv::checkRange(result));
        std::array<cv::Scalar, 2> means;
        std::array<cv::Scalar, 2> deviations;
        cv::meanStdDev(image, means[0], deviations[0]);
        cv::meanStdDev(to_bytes(result), means[1], deviations[1]);
        CHECK(std::abs(means[1][0] - means[0][0]) <= deviations[0][0] / 2);
        CHECK(std::abs(deviations[1][0] - deviations[0][0]) <= deviations[0][0] / 2);
      }
    }
  }
}

}  // namespace stimforge::test
