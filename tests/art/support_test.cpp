#include "stimforge/manipulations/art/support/color.hpp"
#include "stimforge/manipulations/art/support/outline.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"
#include "styled.hpp"

namespace stimforge::test {

TEST_CASE("L*a*b* agrees with OpenCV's") {
  cv::Mat rgb = textured_image({40, 40}, 3, 2) * 3 - cv::Scalar::all(256);
  cv::Mat expected;
  cv::cvtColor(to_float(rgb) / 255, expected, cv::COLOR_RGB2Lab);
  cv::Mat lab;
  const auto planes = art::lab_planes(rgb);
  cv::merge(std::vector<cv::Mat>(planes.begin(), planes.end()), lab);
  CHECK(max_difference(lab, expected) < 1);
}

TEST_CASE("rounding turns facets into a curve, and keeps a spike") {
  std::vector<cv::Point> corners;
  cv::ellipse2Poly({200, 200}, {100, 100}, 0, 0, 360, 30, corners);
  cv::Mat1b shape(400, 400, uchar{0});
  cv::fillConvexPoly(shape, corners, 255);
  const auto roughness = [](const Curve& loop) {
    std::vector<float> radii;
    for (const cv::Point2f point : loop) radii.push_back(art::length_of(point - cv::Point2f(200, 200)));
    return std::ranges::max(radii) - std::ranges::min(radii);
  };
  const Curve faceted = art::trace_outline(shape).at(0);
  CHECK(roughness(art::rounded(faceted)) < roughness(faceted) / 3);

  cv::fillConvexPoly(shape, std::vector<cv::Point>{{290, 190}, {380, 200}, {290, 210}}, 255);
  CHECK(cv::boundingRect(art::rounded(art::trace_outline(shape).at(0))).br().x >= 375);
}

}  // namespace stimforge::test
