#include <complex>
#include <numbers>

#include "saved.hpp"

namespace stimforge::test {
namespace {

constexpr double pi = std::numbers::pi;

/// 256 pixels and 8 degrees wide, with whole cycles to the right and downwards.
Scene grating(int across, int down) {
  cv::Mat1f image(192, 256);
  image.forEach([&](float& level, const int* at) {
    level = 128 + 100 * std::cos(2 * pi * (across * (at[1] + 0.5) / 256 + down * (at[0] + 0.5) / 192));
  });
  return make_scene(image);
}

double gain(const std::string& step, int across, int down = 0) {
  const cv::Rect middle(32, 24, 192, 144);
  const Scene scene = grating(across, down);
  return moments(saved(step, scene)(middle)).second / moments(scene.image(middle)).second;
}

TEST_CASE("the filters halve the amplitude at their cut-off, in cycles per degree or per image") {
  for (const std::string shape :
       {"shape=butterworth", "shape=butterworth order=6", "shape=gaussian", "borders=wrap"}) {
    for (const std::string cutoff : {" cutoff=2cpd ", " cutoff=16cpi "}) {
      const std::string options = cutoff + shape;
      INFO(options);
      // 16 cycles in the width, across and downwards.
      for (const auto& [across, down] : {std::pair{16, 0}, {0, 12}}) {
        CHECK(std::abs(gain("low_pass" + options, across, down) - 0.5) < 0.01);
        CHECK(std::abs(gain("high_pass" + options, across, down) - 0.5) < 0.01);
      }
      CHECK(gain("low_pass" + options, 4) > 0.95);
      CHECK(gain("low_pass" + options, 64) < 0.01);
      CHECK(gain("high_pass" + options, 4) < 0.05);
      CHECK(gain("high_pass" + options, 67) > 0.99);
    }
  }
  CHECK(std::abs(gain("low_pass cutoff=16cpi order=3", 24) - 1 / (1 + std::pow(1.5, 6))) < 0.005);
  CHECK(gain("low_pass cutoff=2cpd shape=ideal", 16) > 0.99);
  CHECK(gain("low_pass cutoff=2cpd shape=ideal", 17) < 0.01);
}

TEST_CASE("band_pass keeps its band alone") {
  const std::string step = "band_pass low=1cpd high=4cpd order=4";
  for (const auto& [cycles, wanted] : {std::pair{4, 0.0}, {8, 0.5}, {16, 1.0}, {32, 0.5}, {64, 0.0}})
    CHECK(std::abs(gain(step, cycles) - wanted) < 0.015);
}

TEST_CASE("cut-offs that cannot be met are refused") {
  const Scene scene = grating(4, 0);
  check_mentions(error_of([&] { after("low_pass cutoff=17cpd", scene); }), {"17cpd", "16cpd"});
  check_mentions(error_of([&] { after("band_pass low=3cpd high=20cpi", scene); }), {"must be below"});
  check_mentions(error_of([&] { after("low_pass cutoff=8", scene); }), {"cpi", "cpd"});
}

TEST_CASE("a low-pass filter brings nothing in from the opposite border") {
  cv::Mat1f halves(61, 127, 30.0F);
  halves.colRange(64, 127) = 220;
  for (const std::string shape : {"butterworth", "gaussian"}) {
    const cv::Mat image = saved("low_pass shape=" + shape, make_scene(halves));
    CHECK(max_difference(image.col(0), halves.col(0)) <= 1);
    CHECK(max_difference(image.col(126), halves.col(126)) <= 1);
  }
}

TEST_CASE("orientation_filter passes contours by their angle, anticlockwise from horizontal") {
  CHECK(gain("orientation_filter angle=0", 0, 24) > 0.99);
  CHECK(gain("orientation_filter angle=0", 32, 0) < 0.01);
  CHECK(gain("orientation_filter angle=90", 32, 0) > 0.99);
  // Levels are constant along x + y, a contour that rises to the right.
  CHECK(gain("orientation_filter angle=45", 32, 24) > 0.98);
  CHECK(gain("orientation_filter angle=-135", 32, 24) > 0.98);
  CHECK(gain("orientation_filter angle=135", 32, 24) < 0.02);
  CHECK(std::abs(gain("orientation_filter angle=25 sd=20", 32, 24) - std::exp(-0.5)) < 0.01);
}

TEST_CASE("subtract_blur has the gain of one minus a Gaussian") {
  for (const int cycles : {4, 16, 64})
    CHECK(std::abs(gain("subtract_blur sigma=3px", cycles) -
                   (1 - std::exp(-2 * std::pow(pi * 3 * cycles / 256, 2)))) < 0.01);
}

TEST_CASE("a filter that would clip lowers the contrast and says so, or clips or stops on request") {
  const Scene scene = photo("photographer", 1);
  const std::string step = "high_pass cutoff=2cpi borders=wrap level=60";
  const Scene lowered = after(step, scene);
  REQUIRE(lowered.flags.contains("contrast_lowered"));
  // The same filter on an image of too little contrast to clip.
  const cv::Mat wanted = amplitudes(after(step, after("contrast factor=0.2", scene)).image) * 5;
  CHECK(relative_error(amplitudes(to_bytes(lowered.image)),
                       wanted * std::stod(lowered.drawn.at("contrast_gain"))) < 0.025);

  const Scene clipped = after(step + " overflow=clip", scene);
  CHECK(clipped.flags.contains("clipped"));
  CHECK(relative_error(amplitudes(to_bytes(clipped.image)), wanted) > 0.05);
  check_mentions(error_of([&] { after(step + " overflow=fail", scene); }), {"clipping", "overflow=clip"});
}

TEST_CASE("scramble_phase keeps the amplitude spectrum and the mean, where clipping would not") {
  for (const cv::Size size : {cv::Size(128, 128), {97, 83}, {96, 71}}) {
    const Scene scene = photo("astronaut", 3, size);
    const cv::Mat image = saved("scramble_phase", scene);
    for (const int channel : {0, 2}) {
      cv::Mat before;
      cv::Mat now;
      cv::extractChannel(scene.image, before, channel);
      cv::extractChannel(image, now, channel);
      CHECK(relative_error(amplitudes(now), amplitudes(before)) < 0.01);
      CHECK(std::abs(moments(now).first - moments(before).first) < 0.2);
    }
    CHECK(relative_error(amplitudes(luma(saved("scramble_phase overflow=clip", scene))),
                         amplitudes(luma(scene.image))) > 0.04);
  }
}

TEST_CASE("a spectrum that only the picture itself can hold is scrambled at a lower, recorded contrast") {
  const Scene scene = after("mooney", photo("coffee", 1));
  const Scene result = after("scramble_phase", scene);
  CHECK(result.flags.contains("contrast_lowered"));
  const double gain = std::stod(result.drawn.at("contrast_gain"));
  CHECK(relative_error(amplitudes(to_bytes(result.image)), amplitudes(scene.image) * gain) < 0.015);
}

TEST_CASE("keeping a scrambled cut-out in range never brings the picture back") {
  for (const int ground : {0, 40, 255}) {
    const Scene scene = after(fmt::format("fill level={}", ground), photo("astronaut", 1));
    for (const int width : {30, 90}) {
      const std::string step = fmt::format("scramble_phase width={}", width);
      cv::Mat image;
      if (const std::string error = error_of([&] { image = saved(step, scene); }); !error.empty()) {
        CHECK(ground != 40);
        check_mentions(error, {"overflow=clip"});
        continue;
      }
      // The same shifts, on an image that has room for them.
      const double wanted = correlation(after(step, after("contrast factor=0.2", scene)).image, scene.image);
      CHECK(1 - correlation(image, scene.image) > 0.9 * (1 - wanted));
    }
  }
}

TEST_CASE("scramble_phase shifts phases uniformly within its width") {
  const Scene scene = make_scene(textured_image({128, 96}, 1, 2));
  const cv::Mat2f before = spectrum(scene.image);
  const cv::Mat1f strength = amplitudes(scene.image);
  for (const int width : {30, 90, 180}) {
    const cv::Mat2f now = spectrum(saved(fmt::format("scramble_phase width={}", width), scene));
    cv::Mat1d shifts;
    for (int i = 0; i < before.size().area(); ++i) {
      const auto value = [&](const cv::Mat2f& bins) { return std::complex(bins(i)[0], bins(i)[1]); };
      if (strength(i) > 0.1) shifts.push_back(std::arg(value(now) / value(before)) * 180 / pi);
    }
    CHECK(cv::norm(shifts, cv::NORM_INF) < width + 5);
    CHECK(moments(shifts).second == doctest::Approx(width / std::numbers::sqrt3).epsilon(0.03));
  }
}

TEST_CASE("a scrambled region keeps about its own mean and contrast") {
  const Scene scene = photo("gravel", 1);
  for (const auto& [region, level] : {std::pair{"object", 255}, {"context", 0}}) {
    const auto [mean, deviation] =
        moments(saved(fmt::format("scramble_phase region={}", region), scene), scene.mask == level);
    CHECK(std::abs(mean - moments(scene.image, scene.mask == level).first) < 4);
    CHECK(deviation == doctest::Approx(moments(scene.image, scene.mask == level).second).epsilon(0.1));
  }
}

}  // namespace
}  // namespace stimforge::test
