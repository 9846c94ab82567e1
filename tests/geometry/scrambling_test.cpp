// diffeomorph and eidolon.
#include "geometry/saved.hpp"
#include "support/about.hpp"

namespace stimforge::test {
namespace {

/// Red is each pixel's column and green its row, so a warped copy shows where its pixels came from.
cv::Mat coordinates() {
  cv::Mat3b image(256, 256);
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 256; ++x) image(y, x) = cv::Vec3b(x, y, 0);
  }
  return image;
}

/// Where a flow reads, unrounded.
cv::Mat sources_of(const std::string& step, std::uint64_t seed) {
  return apply_chain(parse_chain(builtin_operators(), {step}), make_scene(coordinates()), Random(seed)).image;
}

double correlation_of(const cv::Mat& a, const cv::Mat& b) {
  cv::Mat1f result;
  cv::matchTemplate(to_float(a), to_float(b), result, cv::TM_CCOEFF_NORMED);
  return result(0);
}

}  // namespace

TEST_CASE("diffeomorph moves points by the stated thousandths of the canvas") {
  const cv::Rect inner(22, 22, 212, 212);
  double mean_square = 0;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const cv::Mat warped = saved(make_scene(coordinates()), {"diffeomorph distortion=10"}, seed).image;
    mean_square += cv::norm(warped(inner), coordinates()(inner), cv::NORM_L2SQR) / (2.0 * inner.area()) / 4;
  }
  CHECK(std::sqrt(mean_square) == about(2.56, 0.04));
}

TEST_CASE("diffeomorph neither tears, folds nor loses anything") {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    // Pixels are too coarse to show that of a stronger flow.
    const cv::Mat3f warped = sources_of("diffeomorph distortion=30", seed);
    CHECK(mean_difference(warped, coordinates()) > 3);
    // Cells' signed areas add up to the image's, and a fold would show as a negative one.
    constexpr int side = 1;
    const auto at = [&](int x, int y) { return cv::Point2d(warped(y, x)[0], warped(y, x)[1]); };
    double total = 0;
    double folded = 0;
    for (int y = 0; y < 255; y += side) {
      for (int x = 0; x < 255; x += side) {
        const double area = (at(x + side, y + side) - at(x, y)).cross(at(x, y + side) - at(x + side, y)) / 2;
        total += area;
        folded -= std::min(area, 0.0);
      }
    }
    CHECK(total / (255 * 255) > 0.93);
    CHECK(folded / total < 0.005);

    cv::Mat ring = flat_image({256, 256}, CV_8UC1, 0);
    cv::circle(ring, {128, 128}, 70, 255, 60, cv::LINE_AA);
    const Scene result = saved(two_levels(ring, 255, 0), {"diffeomorph distortion=30"}, seed);
    cv::Mat labels;
    CHECK(cv::connectedComponents(result.image > 127, labels) == 2);
    CHECK(cv::connectedComponents(result.image <= 127, labels) == 3);
    CHECK(mean_difference(result.image, result.mask) < 0.05);
  }
}

TEST_CASE("diffeomorph does not alias where it squeezes the image") {
  const cv::Mat3f sources = sources_of("diffeomorph", 1);
  cv::Mat slope;
  cv::extractChannel(sources, slope, 0);
  cv::Sobel(slope, slope, CV_32F, 1, 0, 1, 0.5);
  // There the stripes are over 0.8 cycles a pixel. Point samples would keep a deviation of 50 or more.
  const cv::Mat squeezed = cv::abs(slope) > 3.2;
  REQUIRE(cv::countNonZero(squeezed) > 500);
  CHECK(deviation_of(saved(make_scene(grating({256, 256}, 4)), {"diffeomorph"}).image, squeezed) < 10);
}

TEST_CASE("eidolon shifts by its reach, at its grain") {
  // A ramp is all in the coarsest level, so its change is that level's shift.
  cv::Mat ramp;
  cv::extractChannel(coordinates(), ramp, 0);
  const cv::Rect inner(64, 0, 128, 256);
  for (const int grain : {3, 6}) {
    const cv::Mat shifted =
        saved(make_scene(ramp), {fmt::format("eidolon reach=8px coherence=0 grain={}px", grain)}).image;
    const cv::Mat shift = to_float(shifted) - to_float(ramp);
    CHECK(deviation_of(shift(inner)) == about(0.76 * 8, 0.12));
    // Blurred white noise correlates by 1/e at twice the blur.
    CHECK(std::abs(correlation_of(shift(inner), shift(inner + cv::Point(2 * grain, 0))) - std::exp(-1)) <
          0.1);
  }
}

TEST_CASE("eidolon keeps a flat image and the mean, and strays further with each reach") {
  CHECK(max_difference(
            saved(make_scene(flat_image({75, 50}, CV_8UC3, 93)), {"eidolon reach=40px coherence=0.3"}).image,
            flat_image({75, 50}, CV_8UC3, 93)) == 0);
  const Scene scene = blob_scene({150, 131}, 1, 1);
  CHECK(max_difference(saved(scene, {"eidolon reach=0 coherence=0.5"}).image,
                       saved(scene, {"blur sigma=0.7071px"}).image) <= 1);
  for (const double coherence : {0.0, 0.3, 1.0}) {
    double previous = 1;
    for (const int reach : {1, 4, 16, 64}) {
      const cv::Mat image =
          saved(scene, {fmt::format("eidolon reach={}px coherence={}", reach, coherence)}).image;
      CHECK(correlation_of(image, scene.image) < previous);
      previous = correlation_of(image, scene.image);
      CHECK(std::abs(cv::mean(image)[0] - cv::mean(scene.image)[0]) < 5);
    }
    CHECK(previous < 0.5);
  }
}

}  // namespace stimforge::test
