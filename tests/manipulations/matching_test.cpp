#include "saved.hpp"
#include "stimforge/manipulations/color/support/lightness.hpp"
#include "support/about.hpp"

namespace stimforge::test {
namespace {

using Scenes = std::vector<Scene>;

Scenes photos(int channels, cv::Size size = {128, 128}) {
  Scenes scenes;
  for (const char* name : {"astronaut", "coffee", "launch_pad", "photographer", "bricks"})
    scenes.push_back(photo(name, channels, size));
  return scenes;
}

std::vector<cv::Mat> matched(const std::vector<std::string>& steps, const Scenes& scenes) {
  std::vector<cv::Mat> images;
  for (const Scene& scene : apply_chain_to_set(chain_of(steps), scenes, Random(0)))
    images.push_back(to_bytes(scene.image));
  return images;
}

cv::Mat1d histogram(const cv::Mat& gray, const cv::Mat& where = {}) {
  const cv::Mat1b levels = to_bytes(gray);
  cv::Mat1d counts(1, 256, 0.0);
  for (int i = 0; i < levels.size().area(); ++i)
    counts(levels(i)) += where.empty() || where.at<uchar>(i) != 0 ? 1 : 0;
  return counts;
}

template <typename Measure>
cv::Mat mean_over(const Scenes& scenes, const Measure& measure) {
  cv::Mat sum = measure(luma(scenes.front().image)) * 0;
  for (const Scene& scene : scenes) sum += measure(luma(scene.image));
  return sum / static_cast<double>(scenes.size());
}

TEST_CASE("match_luminance gives each image the mean of the means and of the deviations, though some clip") {
  for (const int channels : {1, 3}) {
    const Scenes scenes = photos(channels);
    const cv::Mat1d wanted = mean_over(scenes, [](const cv::Mat& gray) {
      return cv::Mat(cv::Vec2d(moments(gray).first, moments(gray).second), true);
    });
    for (const cv::Mat& image : matched({"match_luminance"}, scenes)) {
      CHECK(std::abs(moments(luma(image)).first - wanted(0)) < 0.1);
      CHECK(std::abs(moments(luma(image)).second - wanted(1)) < 0.1);
    }
  }
}

TEST_CASE("set_luminance reaches its figures after heavy clipping, or says that it cannot") {
  const Scene scene = photo("photographer", 1);
  for (const auto& [mean, sd] : {std::pair{128, 40}, {128, 105}, {40, 50}, {220, 45}, {77, 0}}) {
    const auto [got_mean, got_sd] =
        moments(saved(fmt::format("set_luminance mean={} sd={}", mean, sd), scene));
    CHECK(std::abs(got_mean - mean) < 0.15);
    CHECK(std::abs(got_sd - sd) < 0.15);
  }
  check_mentions(error_of([&] { after("set_luminance mean=10 sd=100", scene); }),
                 {"cannot be given 10.0 and 100.0"});
  check_mentions(error_of([&] { after("set_luminance", flat_scene(90)); }), {"deviation of 0.0"});
}

TEST_CASE("set_luminance meets every figure that it accepts, on a thin object on white too") {
  // The faint noise of a JPEG's ground takes on the stretching in jumps, which Newton's method overshoots.
  cv::Mat1b image = 255 - textured_image({128, 128}, 1, 4) / 90;
  cv::circle(image, {64, 64}, 30, 40, 2);
  for (const int channels : {1, 3}) {
    const Scene scene = make_scene(with_channels(image, channels));
    int met = 0;
    for (int step = 0; step < 72; ++step) {
      const double sd = 20 + 1.25 * step;
      cv::Mat result;
      const std::string error =
          error_of([&] { result = saved(fmt::format("set_luminance mean=198 sd={}", sd), scene); });
      if (!error.empty()) {
        check_mentions(error, {"cannot be given"});
        continue;
      }
      ++met;
      CHECK(std::abs(moments(luma(result)).first - 198) < 0.55);
      CHECK(std::abs(moments(luma(result)).second - sd) < 0.55);
    }
    CHECK(met > 25);
  }
}

TEST_CASE("match_histogram gives each image the average histogram, to the pixel") {
  for (const int channels : {1, 3}) {
    Scenes scenes = photos(channels, {101, 75});
    scenes.push_back(flat_scene(200, channels, {101, 75}));
    const cv::Mat wanted = mean_over(scenes, [](const cv::Mat& gray) { return histogram(gray); });
    const std::vector<cv::Mat> images = matched({"match_histogram"}, scenes);
    CHECK(cv::norm(histogram(luma(images[0])), wanted, cv::NORM_INF) <= 1);
    for (const cv::Mat& image : images)
      CHECK(cv::norm(histogram(luma(image)), histogram(luma(images[0]))) == 0);
  }
}

TEST_CASE("colours whose luma lies halfway between two levels are saved with the luma that they are given") {
  cv::Mat3b colors;
  for (int red = 100; red < 160; ++red) {
    for (int green = 100; green < 160; ++green) {
      for (int blue = 100; blue < 160; ++blue) {
        if ((299 * red + 587 * green + 114 * blue) % 1000 == 500)
          colors.push_back(cv::Vec3b(red, green, blue));
      }
    }
  }
  const cv::Mat wanted = flat_image(colors.size(), CV_32FC1, 131);
  CHECK(max_difference(luma(to_bytes(with_lightness(to_float(colors), wanted, Lightness::luma))), wanted) <
        0.45);
}

TEST_CASE("match_histogram keeps the order of levels, and an image that has the histogram already") {
  const Scenes scenes = photos(1);
  const cv::Mat image = matched({"match_histogram"}, scenes).front();
  double highest = 0;
  for (int level = 0; level < 256; ++level) {
    const cv::Mat where = scenes.front().image == level;
    if (cv::countNonZero(where) == 0) continue;
    double least = 0;
    const double before = highest;
    cv::minMaxLoc(image, &least, &highest, nullptr, nullptr, where);
    CHECK(least >= before);
  }
  CHECK(max_difference(matched({"match_histogram"}, {scenes[1]}).front(), scenes[1].image) == 0);
}

TEST_CASE("figure and ground are matched apart, whatever their areas") {
  Scenes scenes = photos(1);
  cv::erode(scenes[1].mask.clone(), scenes[1].mask, cv::Mat(), {-1, -1}, 6);
  for (Scene& scene : scenes) scene.image = blend(scene.image / 2, scene.image, scene.mask);
  for (const std::string name : {"match_histogram", "match_luminance", "match_spectrum", "match_iterated"}) {
    const std::vector<cv::Mat> images = matched({name + " region=object", name + " region=context"}, scenes);
    for (const int level : {0, 255}) {
      const auto [mean, deviation] = moments(images[0], scenes[0].mask == level);
      for (std::size_t i = 1; i < images.size(); ++i) {
        CHECK(std::abs(moments(images[i], scenes[i].mask == level).first - mean) < 0.15);
        CHECK(std::abs(moments(images[i], scenes[i].mask == level).second - deviation) < 0.15);
      }
    }
    CHECK(std::abs(moments(images[0], scenes[0].mask == 0).first -
                   moments(images[0], scenes[0].mask == 255).first) > 5);
  }
}

TEST_CASE("colour is matched through one channel, and hues stay") {
  const Scenes scenes = {photo("astronaut", 3), photo("coffee", 3), photo("launch_pad", 3)};
  const auto channel = [](const cv::Mat& image, cv::ColorConversionCodes code, int index) {
    cv::Mat converted;
    cv::cvtColor(to_float(image) / 255, converted, code);
    cv::extractChannel(converted, converted, index);
    return converted;
  };
  for (const std::string kind : {"luma", "luminance", "value"}) {
    const std::vector<cv::Mat> images = matched({"match_histogram lightness=" + kind}, scenes);
    const auto sorted = [&](const cv::Mat& image) {
      cv::Mat levels = kind == "luma"    ? luma(image)
                       : kind == "value" ? channel(image, cv::COLOR_RGB2HSV, 2) * 255
                                         : channel(image, cv::COLOR_RGB2Lab, 0) * 2.55;
      cv::sort(levels.reshape(1, 1), levels, cv::SORT_ASCENDING);
      return levels;
    };
    for (std::size_t i = 0; i < images.size(); ++i) {
      INFO(kind, " of image ", i);
      CHECK(mean_difference(sorted(images[i]), sorted(images[0])) < (kind == "value" ? 1e-3 : 0.25));
      const cv::Mat hue = channel(scenes[i].image, cv::COLOR_RGB2HSV, 0);
      const cv::Mat colorful =
          (channel(images[i], cv::COLOR_RGB2HSV, 1).mul(channel(images[i], cv::COLOR_RGB2HSV, 2)) > 0.15) &
          (hue > 10) & (hue < 350);
      REQUIRE(cv::countNonZero(colorful) > 500);
      CHECK(cv::mean(cv::abs(channel(images[i], cv::COLOR_RGB2HSV, 0) - hue), colorful)[0] < 1.5);
    }
  }
}

TEST_CASE(
    "match_spectrum gives each image the average amplitudes, with no rescaling and no harm from clipping") {
  for (const cv::Size size : {cv::Size(128, 128), {97, 83}}) {
    Scenes scenes = photos(size.width == 128 ? 1 : 3, size);
    scenes.push_back(flat_scene(0, scenes[0].image.channels(), size));
    const cv::Mat wanted = mean_over(scenes, amplitudes);
    const double mean = mean_over(scenes, [](const cv::Mat& gray) {
                          return cv::Mat1d(1, 1, moments(gray).first);
                        }).at<double>(0);
    for (const cv::Mat& image : matched({"match_spectrum"}, scenes)) {
      CHECK(relative_error(amplitudes(luma(image)), wanted) < 0.015);
      CHECK(std::abs(moments(luma(image)).first - mean) < 0.2);
    }
    for (const cv::Mat& image : matched({"match_spectrum kind=radial"}, scenes))
      CHECK(largest_deviation(radial(amplitudes(luma(image))), radial(wanted)) < 0.03);
  }
}

TEST_CASE("radial matching keeps an image's orientations, and full matching its phases") {
  const Scenes scenes = photos(1);
  const cv::Mat1f own = amplitudes(scenes.back().image);
  const cv::Mat1f kept = amplitudes(matched({"match_spectrum kind=radial overflow=clip"}, scenes).back());
  // Ring by ring, since each has a gain of its own.
  const auto bias = [](const cv::Mat1f& bins) {
    double sum = 0;
    for (int cycles = 8; cycles < 32; ++cycles) sum += std::log(bins(0, cycles) / bins(cycles, 0));
    return std::exp(sum / 24);
  };
  CHECK(bias(kept) == about(bias(own), 0.05));

  const cv::Mat image = matched({"match_spectrum"}, scenes).front();
  const double agreement =
      spectrum(image).dot(spectrum(scenes[0].image)) / amplitudes(image).dot(amplitudes(scenes[0].image));
  CHECK(agreement > 0.99);
}

TEST_CASE("a small object on a plain ground still gets the set's spectrum, and stays dark") {
  Scenes scenes = photos(1);
  cv::Mat1f sky(128, 128, 200.0F);
  const cv::Rect object(70, 50, 14, 9);
  to_float(textured_image(object.size(), 1, 0) / 3).copyTo(sky(object));
  scenes.push_back(make_scene(sky));
  const Scene result = apply_chain_to_set(chain_of({"match_spectrum"}), scenes, Random(0)).back();
  CHECK(relative_error(amplitudes(to_bytes(result.image)), mean_over(scenes, amplitudes)) < 0.02);
  CHECK(cv::mean(result.image(object))[0] < 60);
  CHECK(result.flags.contains("phases_moved"));
}

TEST_CASE("match_spectrum brings contexts together") {
  const Scenes scenes = photos(1);
  const std::vector<cv::Mat> images = matched({"match_spectrum kind=radial region=context"}, scenes);
  // The finest detail of the context, as a deviation.
  const auto spread = [&](const auto& image_of) {
    cv::Mat1d details(1, static_cast<int>(scenes.size()));
    for (int i = 0; i < details.cols; ++i) {
      cv::Mat detail;
      cv::Mat far;
      cv::Laplacian(to_float(image_of(i)), detail, CV_32F);
      cv::erode(scenes[i].mask == 0, far, cv::Mat());
      details(i) = moments(detail, far).second;
    }
    return moments(details).second / moments(details).first;
  };
  CHECK(spread([&](int i) { return images[i]; }) < spread([&](int i) { return scenes[i].image; }) / 2);
}

TEST_CASE("match_iterated makes histograms equal, and spectra closer with each round") {
  const Scenes scenes = photos(1);
  double before = 1;
  for (const int iterations : {1, 3, 10}) {
    const std::vector<cv::Mat> images =
        matched({fmt::format("match_iterated iterations={}", iterations)}, scenes);
    double worst = 0;
    for (const cv::Mat& image : images) {
      CHECK(cv::norm(histogram(image), histogram(images[0])) == 0);
      worst = std::max(worst, relative_error(amplitudes(image), amplitudes(images[0])));
    }
    CHECK(worst < before);
    before = worst;
  }
  CHECK(before < 0.08);
}

TEST_CASE("outside a set, the donor is the target; without one, and with mixed sizes, the cause is named") {
  const Scene scene = photo("coffee", 1);
  Supplies supplies;
  supplies.donor = [](DonorKind) { return to_bytes(photo("gravel", 1, {64, 256}).image); };
  const cv::Mat image = apply_chain(chain_of({"match_histogram"}), scene, Random(0), supplies).image;
  CHECK(cv::norm(histogram(image), histogram(supplies.donor({}))) == 0);
  check_mentions(error_of([&] { after("match_histogram", scene); }), {"recipe", "donor"});
  check_mentions(error_of([&] { matched({"match_spectrum"}, {scene, photo("coffee", 1, {128, 130})}); }),
                 {"128x128", "128x130"});
}

}  // namespace
}  // namespace stimforge::test
