#pragma once

#include <array>
#include <string>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"
#include "support/checks.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {

inline const std::array<std::string, 5> all_styles = {"cartoon", "line_drawing", "sketch", "painting",
                                                      "mosaic"};
inline const std::array<std::string, 3> paper_styles = {"cartoon", "line_drawing", "sketch"};
inline const std::array<std::string, 2> region_styles = {"painting", "mosaic"};

inline Scene styled(const Scene& scene, const std::string& step, std::uint64_t seed = 1) {
  return apply_chain(parse_chain(builtin_operators(), {step}), scene, Random(seed));
}

inline cv::Mat disc(int side, double radius_share) {
  cv::Mat mask = cv::Mat::zeros(side, side, CV_8UC1);
  cv::circle(mask, {side / 2, side / 2}, cvRound(side * radius_share), 255, cv::FILLED, cv::LINE_AA);
  return mask;
}

/// A disc of one colour on another, 512 pixels a side.
inline Scene plain_disc(const cv::Scalar& color, const cv::Scalar& ground = cv::Scalar::all(mid_gray)) {
  cv::Mat image(512, 512, CV_8UC3, ground);
  const cv::Mat mask = disc(512, 0.35);
  image.setTo(color, mask);
  return make_scene(image, mask);
}

inline cv::Mat gray_of(const Scene& scene) { return with_channels(scene.image, 1); }

}  // namespace stimforge::test
