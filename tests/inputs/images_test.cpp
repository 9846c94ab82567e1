#include <map>

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "inputs/runs.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/io/image.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {

TEST_CASE("awkward image files give the upright sRGB picture, or a clear error") {
  SKIP_WITHOUT_SHARED("inputs/images");
  const Path folder = shared_path("inputs/images");
  const std::map<std::string, std::string> causes = {
      {"truncated.jpg", "ends early"}, {"empty.jpg", "is empty"}, {"claims_60000.png", "60000x60000"}};
  const auto cases = nlohmann::json::parse(read_file(folder / "expected.json"));
  for (const auto& entry : cases.items()) {
    const std::string& name = entry.key();
    const auto& expected = entry.value();
    CAPTURE(name);
    const Scratch scratch;
    const Outcome outcome = run_stimforge({"apply", folder / name, "--out", scratch / "out.png"});
    if (expected.contains("error")) {
      check_refusal(outcome, {name, causes.at(name)});
      CHECK(std::filesystem::is_empty(scratch.path()));
      continue;
    }
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    const cv::Mat result = read_image(scratch / "out.png").pixels;
    cv::Mat reference = read_image(folder / expected["reference"].get<std::string>()).pixels;
    REQUIRE(result.type() == reference.type());
    CHECK(read_image_size(folder / name) == reference.size());
    if (expected.contains("opaque_pixels_only"))
      reference.setTo(cv::Scalar::all(128), read_image(folder / name).alpha == 0);
    if (expected.contains("mean_abs_difference")) {
      CHECK(mean_difference(result, reference) <= expected["mean_abs_difference"].get<double>());
      CHECK(mean_difference(read_image(folder / name, {.gray = true}).pixels, with_channels(reference, 1)) <=
            2);
    } else {
      CHECK(max_difference(result, reference) <= expected["max_abs_difference"].get<double>());
    }
  }
}

TEST_CASE("masks saved as labels, palettes or colours keep the same pixels") {
  SKIP_WITHOUT_SHARED("inputs/masks");
  const Scratch scratch;
  const Path photo = shared_path("inputs/images/upright.png");
  const auto apply = [&](const char* mask, const char* step) {
    return run_stimforge(
        {"apply", photo, "--mask", shared_path("inputs/masks") / mask, "--out", scratch / "out.png", step});
  };
  const auto check_keeps = [&](const char* mask, const cv::Mat& kept,
                               const char* step = "fill region=context") {
    CAPTURE(mask);
    REQUIRE(apply(mask, step).status == 0);
    const cv::Mat expected = read_image(photo).pixels.setTo(cv::Scalar::all(128), ~kept);
    CHECK(max_difference(read_image(scratch / "out.png").pixels, expected) == 0);
  };
  const cv::Mat object = read_image(shared_path("inputs/masks/0_255.png")).pixels;
  REQUIRE(cv::countNonZero(object) == 705);
  for (const char* mask : {"0_255.png", "0_1.png", "palette.png", "rgb.png"}) check_keeps(mask, object);
  cv::Mat few = cv::Mat::zeros(object.size(), CV_8UC1);
  check_keeps("empty.png", few);
  check_keeps("full.png", ~few);
  check_keeps("full.png", ~few, "blur region=context");
  few.at<uchar>(16, 28) = 255;
  check_keeps("one_pixel.png", few);
  check_refusal(apply("wrong_size.png", "fill region=context"), {"wrong_size.png", "64x96", "96x64"});
}

TEST_CASE("degenerate textures are synthesised at their own size, with their own mean and contrast") {
  SKIP_WITHOUT_SHARED("inputs/texture");
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("inputs/texture"))) {
    CAPTURE(entry.path());
    const Scratch scratch;
    succeed({"apply", entry.path(), "--out", scratch / "out.png", "texture iterations=5"});
    const cv::Mat input = read_image(entry.path()).pixels;
    const cv::Mat output = read_image(scratch / "out.png").pixels;
    REQUIRE(output.size() == input.size());
    const auto moments = [](const cv::Mat& image) {
      cv::Scalar mean;
      cv::Scalar deviation;
      cv::meanStdDev(image, mean, deviation);
      return std::pair(mean[0], deviation[0]);
    };
    const auto [mean, deviation] = moments(input);
    CHECK(std::abs(moments(output).first - mean) <= deviation / 2);
    CHECK(std::abs(moments(output).second - deviation) <= deviation / 2);
    CHECK((max_difference(input, output) > 0) == (deviation > 0));
    if (deviation > 0) {
      CHECK(moments(output.rowRange(output.rows - 4, output.rows)).second > 0);
      CHECK(moments(output.colRange(output.cols - 4, output.cols)).second > 0);
    }
    const Outcome statistics = run_stimforge({"texture-stats", entry.path()});
    if (statistics.status == 0) {
      CHECK(nlohmann::json::accept(statistics.out));
    } else {
      check_refusal(statistics, {entry.path().filename().string()});
    }
  }
}

}  // namespace stimforge::test
