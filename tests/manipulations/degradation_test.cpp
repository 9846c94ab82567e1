#include <numbers>
#include <numeric>

#include "saved.hpp"
#include "support/about.hpp"

namespace stimforge::test {
namespace {

Scene ramp() {
  cv::Mat1f levels(1, 256);
  std::iota(levels.begin(), levels.end(), 0.0F);
  return make_scene(levels);
}

double share(const cv::Mat& where) { return cv::countNonZero(where) / static_cast<double>(where.total()); }

/// Of log amplitude against log frequency, from 8 to 64 cycles.
double slope(const cv::Mat& gray) {
  const cv::Mat1d rings = radial(amplitudes(gray));
  return std::log(cv::mean(rings.colRange(47, 80))[0] / cv::mean(rings.colRange(5, 10))[0]) / std::log(8);
}

TEST_CASE("contrast scales distances from gray or from the mean, and never clips unasked") {
  const Scene scene = photo("coffee", 1);
  const auto [mean, deviation] = moments(scene.image);
  CHECK(max_difference(saved("contrast factor=0.3", scene), (scene.image - 127.5) * 0.3 + 127.5) <= 0.501);
  const cv::Mat about_mean = saved("contrast factor=0.3 around=mean", scene);
  CHECK(std::abs(moments(about_mean).first - mean) < 0.1);
  CHECK(std::abs(moments(about_mean).second - 0.3 * deviation) < 0.1);
  CHECK(max_difference(saved("contrast factor=2", after("contrast factor=0.5", scene)), scene.image) == 0);
  check_mentions(error_of([&] { after("contrast factor=2", scene); }), {"clipping"});
}

TEST_CASE("white noise has the stated size and shape, and no structure") {
  const cv::Mat uniform = to_float(saved("uniform_noise width=0.2", flat_scene(128))) - 128;
  CHECK(cv::norm(uniform, cv::NORM_INF) == 51);
  CHECK(moments(uniform).second == about(51 / std::numbers::sqrt3, 0.01));
  const cv::Mat normal = to_float(saved("gaussian_noise sd=0.1", flat_scene(128))) - 128;
  CHECK(moments(normal).second == about(25.5, 0.01));
  CHECK(std::abs(share(cv::abs(normal) > 25.5) - 0.3173) < 0.006);
  for (const cv::Mat& noise : {uniform, normal}) {
    CHECK(std::abs(moments(noise).first) < 0.4);
    // No frequency stands out: the largest of 32,768 Rayleigh amplitudes is rarely above 4.5 times their
    // mean.
    CHECK(cv::norm(amplitudes(noise), cv::NORM_INF) < 4.5 * cv::mean(amplitudes(noise))[0]);
    CHECK(std::abs(slope(noise)) < 0.08);
  }
}

TEST_CASE("noise is gray unless colour is asked for") {
  for (const std::string name : {"uniform_noise", "gaussian_noise", "pink_noise exponent=0.5"}) {
    std::vector<cv::Mat> channels;
    cv::split(saved(name, flat_scene(128, 3)), channels);
    CHECK(max_difference(channels[0], channels[2]) == 0);
    cv::split(saved(name + " color=true", flat_scene(128, 3)), channels);
    CHECK(std::abs(correlation(channels[0], channels[2])) < 0.03);
  }
}

TEST_CASE("noise on a set keeps its stated size, since all its photos make the same room for it") {
  const std::vector<Scene> scenes = {photo("astronaut", 1, {256, 256}), photo("coffee", 1, {256, 256}),
                                     flat_scene(128), flat_scene(0)};
  for (const double sd : {0.1, 0.2}) {
    const auto noisy =
        apply_chain_to_set(chain_of({fmt::format("gaussian_noise sd={}", sd)}), scenes, Random(1));
    const double gain = gain_of(noisy.front());
    CHECK(gain < 0.9);
    for (std::size_t i = 0; i < scenes.size(); ++i) {
      CHECK(gain_of(noisy[i]) == gain);
      const cv::Mat levels = to_bytes(noisy[i].image);
      const double clipped = std::stod(noisy[i].drawn.at("clipped_share"));
      CHECK(std::abs(clipped - share((levels == 0) | (levels == 255))) < 0.01);
      const cv::Mat noise = to_float(levels) - ((scenes[i].image - 127.5) * gain + 127.5);
      // The black picture is left to clip, so that it does not dim the others.
      if (i < 3) CHECK(std::abs(moments(noise).second / (255 * sd) - 1) < 0.04);
    }
    CHECK(noisy.back().flags.contains("clipped"));
  }
}

TEST_CASE("noise on a single image has no gain, and says what it clipped") {
  const Scene scene = photo("astronaut", 1, {256, 256});
  for (const std::string step : {"gaussian_noise sd=0.2", "uniform_noise width=0.9"}) {
    const Scene noisy = after(step, scene);
    CHECK(gain_of(noisy) == 1);
    CHECK(noisy.flags.contains("clipped"));
    CHECK(max_difference(noisy.image, after(step + " overflow=clip", scene).image) == 0);
  }
  CHECK(after("gaussian_noise sd=0.1", after("contrast factor=0.3", scene)).flags.empty());
  // A white object does not count against noise on its context.
  const Scene on_white = after("fill region=object level=255", after("contrast factor=0.3", scene));
  CHECK(after("gaussian_noise region=context sd=0.1", on_white).flags.empty());
}

TEST_CASE("pink noise has the stated deviation and slope, alike in all directions") {
  for (const double exponent : {0.5, 1.0, 1.5}) {
    const cv::Mat image = saved(fmt::format("pink_noise sd=0.1 exponent={}", exponent), flat_scene(128));
    CHECK(std::abs(moments(image).first - 128) < 0.05);
    CHECK(std::abs(moments(image).second - 25.5) < 0.05);
    CHECK(std::abs(slope(image) + exponent) < 0.08);
  }
  const cv::Mat1f bins = amplitudes(saved("pink_noise exponent=0", flat_scene(128, 1, {1024, 64})));
  for (const int row : {0, 32}) CHECK(cv::mean(bins.row(row))[0] / cv::mean(bins)[0] == about(1, 0.04));
}

TEST_CASE("salt_and_pepper changes the stated share") {
  const cv::Mat image = luma(saved("salt_and_pepper share=0.2 salt=0.25", flat_scene(100, 3)));
  CHECK(std::abs(share(image > 254) - 0.05) < 0.003);
  CHECK(std::abs(share(image == 0) - 0.15) < 0.005);
  CHECK(share((image > 254) | (image == 0) | (cv::abs(image - 100) < 0.01)) == 1);
  CHECK(share(saved("salt_and_pepper share=0", flat_scene(100)) == 100) == 1);
  CHECK(share(saved("salt_and_pepper share=1", flat_scene(100)) == 100) == 0);
}

TEST_CASE("pixelate gives each block its mean, partial blocks too") {
  const Scene scene = photo("coffee", 3, {96, 70});
  const cv::Mat image = saved("pixelate block=0.75deg", scene);
  for (int y = 0; y < 70; y += 9) {
    for (int x = 0; x < 96; x += 9) {
      const cv::Rect block = cv::Rect(x, y, 9, 9) & cv::Rect(0, 0, 96, 70);
      CHECK(max_difference(image(block), cv::Mat(block.size(), CV_32FC3, cv::mean(scene.image(block)))) <=
            0.501);
    }
  }
}

TEST_CASE("mooney leaves two tones, cut where it says") {
  const Scene scene = photo("astronaut", 3);
  const cv::Mat image = saved("mooney", scene).reshape(1);
  CHECK(share((image == 0) | (image == 255)) == 1);
  CHECK(std::abs(share(luma(saved("mooney threshold=median", scene)) > 0) - 0.5) < 0.005);
  cv::Mat wanted;
  const double otsu = cv::threshold(to_bytes(luma(scene.image)), wanted, 0, 255, cv::THRESH_OTSU);
  CHECK(std::stod(after("mooney sigma=0", scene).drawn.at("mooney_threshold")) == otsu + 0.5);
  CHECK(share(saved("mooney sigma=0 threshold=level level=63.5", ramp()) == 0) == 0.25);
}

TEST_CASE("a backward mask holds nothing of the picture, and has the stated pattern") {
  for (const std::string pattern : {"pink", "mondrian"}) {
    const std::string step = "backward_mask pattern=" + pattern;
    CHECK(max_difference(saved(step, photo("coffee", 1)), saved(step, photo("bricks", 1))) == 0);
  }
  const cv::Mat pink = saved("backward_mask", flat_scene(0));
  CHECK(std::abs(slope(pink) + 1) < 0.08);
  CHECK(moments(pink).second == about(0.17 * 255, 0.01));
  const cv::Mat mondrian = saved("backward_mask pattern=mondrian side=16px", flat_scene(0));
  CHECK(share(mondrian == 128) < 0.02);
  // In a dead-leaves image, a line meets two edges in each mean side.
  CHECK(share(mondrian.colRange(1, 256) != mondrian.colRange(0, 255)) == about(2.0 / 16, 0.1));
}

TEST_CASE("negate is its own inverse") {
  const Scene scene = photo("coffee", 3);
  CHECK(max_difference(saved("negate", scene), cv::Scalar::all(255) - scene.image) == 0);
}

TEST_CASE("false_color keeps luminance and reverses chroma") {
  const Scene scene = photo("astronaut", 3);
  const auto lab = [](const cv::Mat& image) {
    cv::Mat converted;
    cv::cvtColor(to_float(image) / 255, converted, cv::COLOR_RGB2Lab);
    std::vector<cv::Mat> planes;
    cv::split(converted, planes);
    return planes;
  };
  const auto before = lab(scene.image);
  const auto now = lab(saved("false_color", scene));
  CHECK(max_difference(now[0], before[0]) < 0.6);
  for (const int axis : {1, 2}) CHECK(correlation(now[axis], before[axis]) < -0.75);
  CHECK(max_difference(saved("false_color", flat_scene(77, 3)), flat_scene(77, 3).image) == 0);
  check_mentions(error_of([] { after("false_color", flat_scene(77)); }), {"colour"});
}

TEST_CASE("the gray, the borders and the false colours of Geirhos et al. are those of their code") {
  const Scene colors = make_scene(cv::Mat3b({1, 3}, {{200, 30, 60}, {90, 140, 110}, {70, 70, 70}}));
  CHECK(max_difference(saved("gray weights=rec709", colors), cv::Mat1b({1, 3}, {68, 127, 70})) == 0);
  // Their function, with their monitor's measurements, gives these.
  CHECK(max_difference(saved("false_color monitor=geirhos2018", colors),
                       cv::Mat3b({1, 3}, {{0, 149, 143}, {152, 108, 139}, {70, 70, 70}})) <= 2);

  // Half of a Gaussian at a border lies on the screen, and three quarters in a corner.
  const cv::Mat1f low = after("blur sigma=20px borders=gray level=200", flat_scene(0)).image;
  CHECK(std::abs(low(0, 128) - 98) < 1);
  CHECK(std::abs(low(0, 0) - 148) < 1);
  const cv::Mat1f high = after("subtract_blur sigma=3px borders=gray level=100", flat_scene(160)).image;
  CHECK(std::abs(moments(high).first - 100) < 0.01);
  CHECK(std::abs(high(0, 128) - high(128, 128) - 26) < 0.5);
}

TEST_CASE("an eidolon that is made at another size strays as far, for its size, as it does there") {
  const auto likeness = [](const std::string& options, int side) {
    double sum = 0;
    const Scene scene = photo("astronaut", 1, {side, side});
    for (int seed = 0; seed < 6; ++seed) {
      const Chain chain = chain_of({"eidolon reach=8px coherence=0.3 grain=5px" + options});
      sum += correlation(apply_chain(chain, scene, Random(seed)).image, scene.image);
    }
    return sum / 6;
  };
  CHECK(std::abs(likeness(" made_at=128", 64) - likeness("", 128)) < 0.03);
  CHECK(likeness("", 64) < likeness("", 128) - 0.06);
}

TEST_CASE("display makes a screen's luminance follow the levels") {
  const auto screen = [](double level) { return 0.5 + 99.5 * std::pow((level + 20) / 275, 2.6); };
  const Scratch folder;
  std::string table = "Measured on Tuesday\n\nLuminance;Level\n";
  for (int level = 255; level >= 0; level -= 17) table += fmt::format("{};{}\n", screen(level), level);
  std::ranges::replace(table, '.', ',');
  write_file(folder / "screen.csv", table);

  const Step step = parse_step(builtin_operators(), "display table=screen.csv", folder / "");
  const cv::Mat1b measured = to_bytes(apply_chain({step}, ramp(), Random(0)).image);
  const cv::Mat1b by_gamma = saved("display gamma=2.4", ramp());
  for (int level = 0; level < 256; ++level) {
    const double wanted = std::lerp(screen(0), screen(255), level / 255.0);
    CHECK((screen(measured(level) - 1.0) <= wanted && wanted <= screen(measured(level) + 1.0)));
    CHECK(std::abs(by_gamma(level) - 255 * std::pow(level / 255.0, 1 / 2.4)) <= 0.51);
  }
  // The step's text holds the measurements, so a set's recipe needs no file.
  CHECK(max_difference(saved(to_string(step), ramp()), measured) == 0);
  CHECK(max_difference(saved("display levels=srgb", ramp()).colRange(60, 256),
                       ramp().image.colRange(60, 256)) <= 3);
}

TEST_CASE("display refuses a bad table, and any step after it") {
  check_mentions(error_of([] { chain_of({"display table=0:1,100:40,200:30,255:90"}); }),
                 {"falls at level 200"});
  check_mentions(error_of([] { chain_of({"display table=0:1,0.5:40,1:90"}); }), {"0 to 255"});
  check_mentions(error_of([] { chain_of({"display table=absent.csv"}); }), {"absent.csv"});
  check_mentions(error_of([] { chain_of({"display", "blur"}); }), {"display must be the last step"});
}

}  // namespace
}  // namespace stimforge::test
