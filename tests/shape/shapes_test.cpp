#include <numbers>

#include <opencv2/imgproc.hpp>

#include "geometry.hpp"
#include "stimforge/manipulations/shape/support/centre_lines.hpp"
#include "support/about.hpp"
#include "support/checks.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

const std::vector<std::string> styles = {"silhouette", "convex_hull", "outline", "skeleton"};

cv::Mat blank(int side = 256) { return cv::Mat::zeros(side, side, CV_8UC1); }

cv::Mat shape_of(const std::string& step, const cv::Mat& mask) {
  return run_steps({step}, make_scene(mask, mask)).mask;
}

const std::vector<cv::Point> limb_ends = {{60, 220}, {100, 220}, {160, 220}, {200, 220}, {235, 40}, {15, 60}};

/// A body with four legs, a neck, and a tail one pixel thick. Its edge is not antialiased.
cv::Mat animal() {
  cv::Mat mask = blank();
  cv::line(mask, {70, 110}, {190, 110}, 255, 50);
  for (int leg = 0; leg < 4; ++leg) cv::line(mask, {limb_ends[leg].x, 120}, limb_ends[leg], 255, 12);
  cv::line(mask, {190, 110}, limb_ends[4], 255, 18);
  cv::line(mask, {70, 110}, limb_ends[5], 255, 1);
  return mask;
}

cv::Mat ring() {
  cv::Mat mask = blank();
  cv::circle(mask, {128, 128}, 70, 255, 30, cv::LINE_AA);
  return mask;
}

std::vector<cv::Mat> awkward_masks() {
  cv::Mat chessboard;
  cv::repeat(cv::Mat_<uchar>({2, 2}, {255, 0, 0, 255}), 9, 7, chessboard);
  cv::Mat scattered = blank(61);
  scattered({0, 0, 20, 9}) = 255;
  scattered({30, 20, 1, 41}) = 255;
  scattered.at<uchar>(40, 50) = 255;
  std::vector<cv::Mat> masks = {animal(),
                                ring(),
                                blob_mask({97, 65}),
                                chessboard,
                                scattered,
                                blank(9),
                                cv::Mat(31, 50, CV_8UC1, 255),
                                cv::Mat(1, 1, CV_8UC1, 255),
                                cv::Mat(1, 40, CV_8UC1, 255)};
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const cv::Mat noise = textured_image({70, 57}, 1, seed);
    masks.push_back(seed % 2 == 0 ? cv::Mat(noise > 128) : cv::Mat((noise - 110) * 7));
  }
  return masks;
}

/// The ends that no other line shares.
std::vector<cv::Point2f> tips_of(const cv::Mat& mask) {
  std::vector<cv::Point2f> ends;
  for (const Curve& line : centre_lines(medial_axis_graph(mask, 9), {1.3, 0.03, 7})) {
    ends.insert(ends.end(), {line.front(), line.back()});
  }
  std::vector<cv::Point2f> tips;
  for (const cv::Point2f& end : ends) {
    if (std::ranges::count_if(ends, [&](const cv::Point2f& other) { return cv::norm(other - end) < 1e-3; }) ==
        1) {
      tips.push_back(end);
    }
  }
  return tips;
}

TEST_CASE("shape styles ink their mask on the ground and leave the rest of it alone") {
  for (const std::string& style : styles) {
    for (const int channels : {1, 3}) {
      Scene scene = blob_scene({121, 90}, channels, 0);
      const Scene plain = run_steps({style + " ink=10 level=200"}, scene);
      CHECK(max_difference(plain.image.reshape(1, 121 * 90).col(0),
                           200 - cv::Mat_<float>(plain.mask.reshape(1, 121 * 90)) * 190 / 255) < 1e-3);

      scene.ground = blob_scene({121, 90}, channels, 1).image;
      const Scene result = run_steps({style}, scene);
      CHECK(max_difference(result.image, scene.ground, result.mask == 0) == 0);
      CHECK(cv::countNonZero(result.mask == 255) > 50);
      CHECK(cv::norm(result.image, cv::NORM_INF, result.mask == 255) == 0);
      CHECK(result.box == cv::boundingRect(result.mask));
      CHECK(max_difference(run_steps({style + " ink=10 level=200 background=plain"}, scene).image,
                           plain.image) == 0);
    }
    CHECK(cv::countNonZero(shape_of(style, blank())) == 0);
    check_mentions(error_of([&] { run_steps({style}, make_scene(blank())); }), {style, "mask"});
  }
}

TEST_CASE(
    "the silhouette is the mask, the hull is convex round it, and the skeleton is connected inside it") {
  int index = 0;
  for (const cv::Mat& mask : awkward_masks()) {
    INFO("mask ", index);
    CHECK(max_difference(shape_of("silhouette", mask), mask) == 0);
    check_hull(shape_of("convex_hull", mask), mask);
    check_skeleton(shape_of("skeleton pinhole=0", mask), mask, 0);
    CHECK((cv::countNonZero(shape_of("outline", mask)) > 0) == (cv::countNonZero(mask) > 0));
    ++index;
  }
}

TEST_CASE("the hull of a rectangle is the rectangle") {
  cv::Mat mask = blank();
  mask({40, 50, 100, 31}) = 255;
  CHECK(max_difference(shape_of("convex_hull", mask), mask) == 0);
}

TEST_CASE("the outline is centred on the contour, with a width that scales with the image") {
  for (const int side : {128, 512}) {
    cv::Mat mask = blank(side);
    mask({side / 4, side / 4, side / 2, side / 2}) = 255;
    const cv::Moments crossing = cv::moments(shape_of("outline", mask)({0, side / 2, side / 2, 1}));
    CHECK(crossing.m00 / 255 == about(0.027 * side, 0.005));
    CHECK(std::abs(crossing.m10 / crossing.m00 - (side / 4.0 - 0.5)) < 0.02);
  }
}

TEST_CASE("outlines follow holes but not pinholes") {
  cv::Mat mask = ring();
  mask({127, 57, 2, 2}) = 0;
  CHECK(count_pieces(shape_of("outline", mask)) == 2);
  CHECK(count_pieces(shape_of("outline pinhole=0", mask)) == 3);
}

TEST_CASE("a skeleton reaches the end of every limb, and a rough edge grows no hair") {
  cv::Mat rough = animal();
  cv::Mat inner;
  cv::erode(rough, inner, {});
  cv::Mat rim;
  cv::dilate(inner, rim, {}, {-1, -1}, 2);
  rough.setTo(255, rim & (textured_image(rough.size(), 1, 0) > 128));
  for (const cv::Mat& mask : {animal(), rough}) {
    const std::vector<cv::Point2f> tips = tips_of(mask);
    CHECK(tips.size() == limb_ends.size());
    for (const cv::Point2f end : limb_ends) {
      CHECK(std::ranges::any_of(tips, [&](const cv::Point2f& tip) { return cv::norm(tip - end) < 8; }));
    }
  }
}

TEST_CASE("a ring's skeleton is the circle through its middle") {
  const std::vector<Curve> lines = centre_lines(medial_axis_graph(ring(), 0), {1.3, 0.03, 7});
  REQUIRE(lines.size() == 1);
  CHECK(cv::arcLength(lines[0], false) == about(2 * std::numbers::pi * 70, 0.01));
  CHECK(std::ranges::all_of(lines[0], [](const cv::Point2f& point) {
    return std::abs(cv::norm(point - cv::Point2f(128, 128)) - 70) < 0.6;
  }));
}

TEST_CASE("a bar's skeleton is straight, and does not swerve into a corner") {
  cv::Mat mask = blank();
  mask({30, 120, 200, 11}) = 255;
  const std::vector<Curve> lines = centre_lines(medial_axis_graph(mask, 0), {1.3, 0.03, 7});
  REQUIRE(lines.size() == 1);
  CHECK(cv::arcLength(lines[0], false) > 185);
  CHECK(
      std::ranges::all_of(lines[0], [](const cv::Point2f& point) { return std::abs(point.y - 125) < 0.1; }));
}

}  // namespace
}  // namespace stimforge::test
