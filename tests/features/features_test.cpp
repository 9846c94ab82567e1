#include "stimforge/features/features.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/spectral/periodic.hpp"
#include "support/about.hpp"
#include "support/checks.hpp"
#include "support/scenes.hpp"

namespace stimforge::analysis {
namespace {

using test::about;

std::map<std::string, double> measure(const cv::Mat& image, const cv::Mat& mask = {}) {
  std::map<std::string, double> values;
  for (const Feature& feature : measure_features(make_scene(image, mask)))
    values[feature.name] = feature.value;
  return values;
}

cv::Mat1f pattern(const std::function<double(double x, double y)>& level) {
  cv::Mat1f image(256, 256);
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) image(y, x) = static_cast<float>(level(x / 256.0, y / 256.0));
  }
  return image;
}

}  // namespace

TEST_CASE("a bright box on a dark ground has the features that geometry gives") {
  cv::Mat1b mask(200, 400, std::uint8_t{0});
  mask(cv::Rect(250, 20, 100, 40)) = 255;
  cv::Mat1b image(mask.size(), 51);
  image.setTo(204, mask);
  auto values = measure(image, mask);
  const std::map<std::string, double> wanted = {{"object_size_deg", 2},
                                                {"object_x", 0.75},
                                                {"object_y", 0.2},
                                                {"eccentricity_deg", std::hypot(2, 1.2)},
                                                {"contrast", 0.6},
                                                {"luminance_image", 0.23},
                                                {"luminance_object", 0.8},
                                                {"luminance_context", 0.2},
                                                {"boundary_contrast", 0.6},
                                                {"rms_contrast_object", 0},
                                                {"rms_contrast_context", 0},
                                                {"contrast_sd", 0.6 * std::sqrt(0.05 * 0.95)},
                                                {"edge_density", (102.0 * 42 - 98 * 38) / (398 * 198)}};
  for (const auto& entry : wanted)
    CHECK_MESSAGE(values[entry.first] == about(entry.second, 1e-9), entry.first);
}

TEST_CASE("the spectral sums are those of the whole transform, at odd and even sizes, in colour too") {
  for (const cv::Size size : {cv::Size(128, 128), cv::Size(75, 50), cv::Size(64, 33)}) {
    const cv::Mat image = test::textured_image(size, 3, 1);
    cv::Mat gray;
    with_channels(to_float(image), 1).convertTo(gray, CV_64F, 1 / 255.0);
    cv::Mat transform;
    cv::dft(gray, transform, cv::DFT_COMPLEX_OUTPUT);
    std::vector<cv::Mat> parts;
    cv::split(transform, parts);
    cv::magnitude(parts[0], parts[1], parts[0]);
    cv::Scalar mean;
    cv::Scalar sd;
    cv::meanStdDev(parts[0], mean, sd);
    auto values = measure(image);
    CHECK(values["spectral_mean"] == about(mean[0], 1e-6));
    CHECK(values["spectral_sd"] == about(sd[0], 1e-6));
  }
}

TEST_CASE("the energies add up to the variance of the periodic component") {
  cv::Mat smooth;
  cv::GaussianBlur(to_float(test::textured_image({90, 61}, 1, 1)), smooth, {}, 3);
  cv::Scalar mean;
  cv::Scalar sd;
  cv::meanStdDev(periodic_component(Plane(smooth), RealFft(smooth.size())).to_mat() / 255, mean, sd);
  auto values = measure(smooth);
  const double total =
      values["energy_0deg"] + values["energy_45deg"] + values["energy_90deg"] + values["energy_135deg"];
  CHECK(total / (sd[0] * sd[0]) == about(1, 1e-3));
}

TEST_CASE("a grating's energy lies in its band and orientation") {
  // 8 degrees wide, so these are all near 3 cycles per degree.
  for (const auto& [across, down, name] : {std::tuple(0, 24, "0deg"), std::tuple(17, 17, "45deg"),
                                           std::tuple(24, 0, "90deg"), std::tuple(17, -17, "135deg")}) {
    const cv::Point2d cycles(across, down);
    auto values = measure(pattern([&](double x, double y) {
      return 128 + 51 * std::cos(2 * std::numbers::pi * cycles.dot({x + 0.5 / 256, y + 0.5 / 256}));
    }));
    CHECK(values[fmt::format("energy_2_to_4cpd_at_{}", name)] / 0.02 == about(1, 0.02));
    CHECK(values["energy_2_to_4cpd"] / 0.02 == about(1, 0.02));
  }
}

TEST_CASE("the spectral slope is 0 for white noise, and steepens with blur whatever the borders") {
  cv::Mat1f noise(256, 256);
  cv::RNG(1).fill(noise, cv::RNG::NORMAL, 128, 20);
  CHECK(std::abs(measure(noise)["spectral_slope"]) < 0.05);
  const cv::Mat ramp = pattern([](double x, double) { return 100 * x - 50; });
  CHECK(std::abs(measure(noise + ramp)["spectral_slope"]) < 0.05);
  cv::GaussianBlur(noise, noise, {}, 2);
  CHECK(measure(noise)["spectral_slope"] < -1);
}

TEST_CASE("what an image lacks is undefined, never 0") {
  auto values = measure(cv::Mat1b(32, 32, std::uint8_t{0}));
  for (const char* name : {"object_size_deg", "object_x", "contrast", "luminance_object", "boundary_contrast",
                           "spectral_slope"}) {
    CHECK_MESSAGE(std::isnan(values.at(name)), std::string(name));
  }
  CHECK(values["contrast_sd"] == 0);
  CHECK(std::isnan(measure(cv::Mat1b(1, 1, 9), cv::Mat1b(1, 1, 255))["luminance_context"]));
}

TEST_CASE("texture statistics have distinct names and finite values") {
  const Features features = texture_features(test::blob_scene({128, 128}, 3, 1));
  std::set<std::string> names;
  for (const Feature& feature : features) names.insert(feature.name);
  CHECK(names.size() == features.size());
  CHECK(features.size() > 600);
  CHECK(std::ranges::all_of(features, [](const Feature& feature) { return std::isfinite(feature.value); }));
}

}  // namespace stimforge::analysis
