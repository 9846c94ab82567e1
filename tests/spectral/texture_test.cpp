#include <opencv2/imgproc.hpp>
#include <tbb/global_control.h>

#include "stimforge/core/pixels.hpp"
#include "stimforge/spectral/periodic.hpp"
#include "stimforge/spectral/pyramid.hpp"
#include "stimforge/spectral/texture/autocorrelation.hpp"
#include "stimforge/spectral/texture/covariance.hpp"
#include "stimforge/spectral/texture/extend.hpp"
#include "stimforge/spectral/texture/model.hpp"
#include "stimforge/spectral/texture/moments.hpp"
#include "support/about.hpp"
#include "support/checks.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

cv::Mat noise(cv::Size size, std::uint64_t seed) { return to_float(textured_image(size, 1, seed)); }

/// Overlapping discs: sparse edges, like a natural image's. In colour, red and green go together.
cv::Mat dead_leaves(cv::Size size, int channels) {
  Random random(3);
  cv::Mat image(size, CV_8UC3, cv::Scalar::all(mid_gray));
  for (int disc = 0; disc < size.area() / 40; ++disc) {
    const double warm = random.uniform(30, 200);
    const cv::Scalar color(warm + random.uniform(0, 50), warm, random.uniform(0, 255));
    const cv::Point centre(random.below(size.width), random.below(size.height));
    cv::circle(image, centre, static_cast<int>(random.uniform(2, 9)), color, cv::FILLED, cv::LINE_AA);
  }
  return to_float(with_channels(image, channels));
}

}  // namespace

TEST_CASE("the pyramid's parts add up to the image, at any size and number of orientations") {
  for (const cv::Size size : {cv::Size(64, 64), {97, 50}, {33, 131}}) {
    for (const int orientations : {2, 3, 4, 6}) {
      const cv::Mat image = noise(size, 1);
      const Pyramid pyramid(size, 3, orientations);
      Spectrum whole;
      std::vector<Spectrum> inputs;
      pyramid[0].fft.forward(Plane(image), whole);
      pyramid.split(whole, inputs);

      Spectrum sum;
      apply_filter(inputs[3], pyramid[3].lowpass, sum);
      std::vector<Spectrum> bands(orientations);
      for (int level = 2; level >= 0; --level) {
        Spectrum finer;
        pyramid.enlarge(level, sum, finer);
        for (int k = 0; k < orientations; ++k) pyramid.band_spectrum(level, k, inputs[level], bands[k]);
        pyramid.add_bands(level, bands, finer);
        sum = std::move(finer);
      }
      for (int pass = 0; pass < 2; ++pass) apply_filter(whole, pyramid[0].highpass, whole);
      Plane low;
      Plane high;
      pyramid[0].fft.inverse(sum, low);
      pyramid[0].fft.inverse(whole, high);
      CHECK(max_difference(low.to_mat() + high.to_mat(), image) < 1e-3);
    }
  }
}

TEST_CASE("the autocorrelation equals the mean of shifted products") {
  for (const cv::Size size : {cv::Size(40, 32), {37, 45}}) {
    const cv::Mat image = noise(size, 2) - mid_gray;
    Spectrum spectrum;
    RealFft(size).forward(Plane(image), spectrum);
    const cv::Mat1d measured = Autocorrelation(size, 3).measure(spectrum);
    const cv::Mat tiled = cv::repeat(image, 3, 3);
    for (int dy = -3; dy <= 3; ++dy) {
      for (int dx = -3; dx <= 3; ++dx) {
        const double expected = image.dot(tiled({{size.width + dx, size.height + dy}, size})) / size.area();
        CHECK(measured(dy + 3, dx + 3) == about(expected, 1e-4));
      }
    }
  }
}

TEST_CASE("moments and covariances reach targets that are in reach") {
  Plane plane(noise({45, 70}, 4));
  impose_moments(plane, {10, 4, 0, 4.5});
  const Moments moments = measure_moments(plane);
  CHECK(moments.mean == about(10));
  CHECK(moments.variance == about(4));
  CHECK(moments.kurtosis == about(4.5));
  CHECK(cv::mean(plane.to_mat())[0] == about(10));

  std::vector<Plane> planes(5);
  for (int seed = 0; seed < 5; ++seed) planes[seed] = Plane(noise({45, 70}, seed) - mid_gray);
  const Planes changed = Planes(planes).first(2);
  const Planes fixed = Planes(planes).last(3);
  const cv::Mat1d wanted = (cv::Mat1d(2, 5) << 900, 200, 100, -50, 0, 200, 700, 30, 0, 80);
  mix(covariance_transform(mean_products(changed, fixed), wanted.colRange(0, 2), wanted.colRange(2, 5)),
      changed, fixed);
  CHECK(cv::norm(mean_products(changed, fixed).rowRange(0, 2), wanted, cv::NORM_INF) < 0.01);
}

TEST_CASE("gray and colour synthesis converge at awkward sizes") {
  for (const int channels : {1, 3}) {
    const cv::Mat image = dead_leaves({173, 150}, channels);
    const TextureStatistics target = analyze_texture(image, {{3, 4, 7}});
    const auto error_after = [&](int iterations) {
      return texture_error(
          analyze_texture(synthesize_texture(target, Random(1), {iterations}), {target.shape}), target);
    };
    MESSAGE(channels, " channels: ", error_after(1), " then ", error_after(30));
    CHECK(error_after(30) < error_after(1) / 4);
    CHECK(error_after(30) < (channels == 1 ? 0.03 : 0.08));
  }
}

TEST_CASE("colour synthesis keeps the colours together, and gray stays gray") {
  const cv::Mat result = synthesize_texture(analyze_texture(dead_leaves({128, 128}, 3)), Random(2), {10});
  std::vector<cv::Mat> rgb;
  cv::split(result, rgb);
  CHECK(mean_difference(rgb[0], rgb[1] + 25) < 14);

  const cv::Mat gray = with_channels(dead_leaves({64, 64}, 1), 3);
  const cv::Mat still_gray = synthesize_texture(analyze_texture(gray), Random(2), {3});
  CHECK(max_difference(still_gray, with_channels(with_channels(still_gray, 1), 3)) < 0.01);
}

TEST_CASE("the result may have another size, and may keep part of an image") {
  const cv::Mat image = dead_leaves({96, 96}, 1);
  const TextureStatistics texture = analyze_texture(image, {{3, 4, 7}});
  const cv::Mat larger =
      synthesize_texture(texture, Random(0), {20, texture_noise(texture, {200, 130}, Random(5))});
  CHECK(larger.size() == cv::Size(200, 130));
  CHECK(texture_error(analyze_texture(larger, {texture.shape}), texture) < 0.05);

  const cv::Mat kept = ~blob_mask(image.size());
  const cv::Mat inpainted = synthesize_texture(texture, Random(0), {5, {}, image, kept});
  CHECK(max_difference(inpainted, image, kept == 255) == 0);
  CHECK(max_difference(inpainted, image, kept == 0) > 50);
}

TEST_CASE("a texture extended from part of an image ignores the rest, and keeps its statistics") {
  const cv::Mat image = dead_leaves({256, 256}, 1);
  const cv::Mat known = blob_mask(image.size()) == 0;
  const cv::Mat extended = extend_texture(image, known);
  CHECK(max_difference(extended, image, known) == 0);
  CHECK(max_difference(extend_texture(image.clone().setTo(255, ~known), known), extended) == 0);

  const auto magnitudes = [](const cv::Mat& pixels) {
    return analyze_texture(pixels).levels[1].magnitude_means;
  };
  CHECK(cv::norm(magnitudes(extended), magnitudes(image), cv::NORM_L2 | cv::NORM_RELATIVE) < 0.05);
}

TEST_CASE("the periodic component of a ramp has no jump at its border") {
  cv::Mat1f ramp(30, 50);
  ramp.forEach([](float& value, const int* at) { value = static_cast<float>(4 * at[1]); });
  const cv::Mat periodic = periodic_component(Plane(ramp), RealFft(ramp.size())).to_mat();
  CHECK(max_difference(periodic.col(0), periodic.col(49)) < 4);
  CHECK(cv::mean(periodic)[0] == about(98));
}

TEST_CASE("threads do not change a texture") {
  const cv::Mat image = dead_leaves({640, 480}, 1);
  const auto run = [&](std::size_t threads) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    return synthesize_texture(analyze_texture(image), Random(0), {2});
  };
  CHECK(max_difference(run(1), run(4)) == 0);
}

TEST_CASE("a small region's texture fills the image, whatever its side") {
  for (const int side : {224, 225, 7}) {
    const cv::Mat image = dead_leaves({side, side}, 1);
    cv::Mat1f stripes(image.size());
    for (int x = 0; x < side; ++x) stripes.col(x) = x % 2 == 0 ? 88 : 168;
    cv::Mat known = cv::Mat::zeros(image.size(), CV_8UC1);
    known({2, 2, side / 16 + 2, side / 16 + 2}) = 255;
    cv::Mat contrast;
    cv::absdiff(extend_texture(stripes, known), 128, contrast);
    CHECK((side < 24 || cv::countNonZero(contrast < 20) == 0));
    CHECK(max_difference(extend_texture(image, known), image, known) == 0);
  }
}

TEST_CASE("a synthesis can report its error after each iteration, and is the same for it") {
  const TextureStatistics target = analyze_texture(dead_leaves({96, 96}, 1), {{3, 4, 7}});
  std::vector<double> errors;
  const cv::Mat result = synthesize_texture(target, Random(0), {.iterations = 8, .errors = &errors});
  REQUIRE(errors.size() == 9);
  CHECK(errors.back() < errors.front() / 4);
  CHECK(errors.back() == texture_error(analyze_texture(result, {target.shape}), target));
  CHECK(max_difference(result, synthesize_texture(target, Random(0), {8})) == 0);
}

}  // namespace stimforge::test
