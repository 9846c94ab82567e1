// What every art style promises, whatever its medium.
#include "styled.hpp"
#include "support/about.hpp"

namespace stimforge::test {
namespace {

void check_well_formed(const Scene& input, const std::string& step) {
  INFO(step, " on ", input.image.cols, "x", input.image.rows, "x", input.image.channels());
  const cv::Mat before = input.image.clone();
  const Scene result = styled(input, step);
  REQUIRE(result.image.size() == input.image.size());
  CHECK(result.image.type() == input.image.type());
  CHECK(cv::checkRange(result.image, true, nullptr, -0.01, 255.01));
  CHECK(result.mask.size() == input.mask.size());
  CHECK(max_difference(before, input.image) == 0);
}

Scene with_other_pixels(const Scene& scene, const cv::Mat& where) {
  cv::Mat image = scene.image.clone();
  to_float(textured_image(image.size(), image.channels(), 99)).copyTo(image, where);
  return make_scene(image, scene.mask);
}

}  // namespace

TEST_CASE("styles take tiny, odd, gray and colour images") {
  for (const std::string& style : all_styles) {
    check_well_formed(blob_scene({1, 1}, 3, 1), style);
    check_well_formed(blob_scene({3, 2}, 1, 1), style);
    check_well_formed(blob_scene({61, 75}, 3, 1), style);
    check_well_formed(blob_scene({601, 555}, 1, 1), style);
  }
}

TEST_CASE("styles take any mask, or none") {
  const cv::Mat image = textured_image({96, 96}, 3, 2);
  cv::Mat hairline = cv::Mat::zeros(image.size(), CV_8UC1);
  hairline.row(40).colRange(10, 80) = 255;
  hairline.at<uchar>(70, 70) = 255;
  const cv::Mat specks = textured_image(image.size(), 1, 3) > 150;
  for (const cv::Mat& mask :
       {cv::Mat(), cv::Mat(hairline * 0), cv::Mat(hairline >= 0), hairline, specks, cv::Mat(specks * 0.7)}) {
    for (const std::string step :
         {"cartoon contour=5px", "line_drawing line=2px", "sketch spacing=4px", "painting brush=16px",
          "mosaic tile=9px", "painting region=object brush=16px", "mosaic region=context tile=9px"}) {
      if (!mask.empty() || step.find("region") == std::string::npos)
        check_well_formed(make_scene(image, mask), step);
    }
  }
}

TEST_CASE("a style larger than the image, or on a single row, still draws") {
  for (const std::string step : {"cartoon contour=900%", "line_drawing line=900%", "sketch spacing=900%",
                                 "painting brush=900%", "mosaic tile=900%"}) {
    check_well_formed(blob_scene({40, 30}, 3, 1), step);
  }
  for (const std::string& style : all_styles) check_well_formed(blob_scene({3000, 1}, 1, 1), style);
}

TEST_CASE("a size too fine to draw is flagged") {
  CHECK(styled(blob_scene({3000, 1}, 1, 1), "line_drawing").flags.contains("style_coarsened"));
  CHECK(styled(blob_scene({64, 64}, 1, 1), "line_drawing").flags.contains("style_coarsened"));
  CHECK(styled(blob_scene({64, 64}, 1, 1), "line_drawing line=0.6px").flags.empty());
  for (const std::string& style : all_styles)
    CHECK(styled(blob_scene({128, 128}, 1, 1), style).flags.empty());
}

TEST_CASE("styles depend on the seed alone, not on threads") {
  const Scene scene = blob_scene({200, 200}, 3, 4);
  const int threads = cv::getNumThreads();
  for (const std::string& style : all_styles) {
    INFO(style);
    cv::setNumThreads(1);
    const Scene alone = styled(scene, style);
    cv::setNumThreads(threads);
    const Scene again = styled(scene, style);
    CHECK(max_difference(alone.image, again.image) == 0);
    CHECK(max_difference(alone.mask, again.mask) == 0);
    const bool is_random = style != "cartoon" && style != "line_drawing";
    CHECK((max_difference(alone.image, styled(scene, style, 2).image) > 0) == is_random);
  }
}

TEST_CASE("no context reaches the styles on paper, at any size") {
  for (const int side : {100, 512, 700}) {
    const Scene scene = blob_scene({side, side}, 3, 5);
    const Scene other = with_other_pixels(scene, scene.mask < 255);
    for (const std::string& style : paper_styles) {
      INFO(style, " at ", side);
      CHECK(max_difference(styled(scene, style).image, styled(other, style).image) == 0);
    }
  }
}

TEST_CASE("painting and mosaic neither read nor change what is outside their region") {
  const Scene scene = blob_scene({150, 130}, 3, 6);
  for (const std::string& style : region_styles) {
    for (const std::string region : {"object", "context"}) {
      INFO(style, " ", region);
      const std::string step = fmt::format("{} region={}", style, region);
      const cv::Mat weight = region == "object" ? scene.mask : ~scene.mask;
      const Scene result = styled(scene, step);
      CHECK(max_difference(result.image, scene.image, weight == 0) == 0);
      CHECK(max_difference(result.image, scene.image, weight == 255) > 20);
      CHECK(max_difference(result.mask, scene.mask) == 0);
      CHECK(max_difference(result.image, styled(with_other_pixels(scene, weight < 255), step).image,
                           weight == 255) == 0);
    }
  }
}

TEST_CASE("a painted region keeps the photo's exposure") {
  const Scene scene = plain_disc(cv::Scalar::all(70), cv::Scalar::all(70));
  CHECK(std::abs(cv::mean(styled(scene, "painting region=context").image, scene.mask == 0)[0] - 70) < 2);
}

TEST_CASE("outside the new mask there is only paper") {
  const Scene scene = blob_scene({512, 512}, 3, 7);
  for (const std::string& style : paper_styles) {
    INFO(style);
    const Scene result = styled(scene, style);
    CHECK(max_difference(result.image, result.ground, result.mask == 0) < 0.6);
    CHECK(cv::mean(result.ground)[0] == about(style == "sketch" ? 246 : 255, 0.001));
  }
}

TEST_CASE("the new mask and box are where the object was drawn") {
  const Scene scene = plain_disc({200, 30, 30}, {30, 30, 200});
  for (const std::string& style : all_styles) {
    INFO(style);
    const Scene result = styled(scene, style);
    CHECK(cv::countNonZero((result.mask < 255) & disc(512, 0.335)) == 0);
    CHECK(cv::countNonZero(result.mask & ~disc(512, 0.365)) == 0);
    CHECK(result.box == cv::boundingRect(result.mask));
  }
  for (const std::string& style : region_styles) {
    INFO(style);
    const Scene result = styled(scene, style);
    cv::Mat redness;
    cv::transform(result.image, redness, cv::Matx13f(1, 0, -1));
    CHECK(cv::countNonZero((redness > 60) & (result.mask == 0)) == 0);
    CHECK(cv::countNonZero((redness < -60) & (result.mask == 255)) < 20);
  }
}

TEST_CASE("a larger or smaller image gives the same picture") {
  const auto at_size = [](int side) {
    cv::Mat image(1024, 1024, CV_8UC3, cv::Scalar(90, 140, 190));
    image.setTo(cv::Scalar(220, 180, 90), disc(1024, 0.35));
    cv::rectangle(image, cv::Rect(400, 300, 200, 400), {110, 60, 30}, cv::FILLED);
    cv::Mat mask;
    cv::resize(image, image, {side, side}, 0, 0, cv::INTER_AREA);
    cv::resize(disc(1024, 0.35), mask, {side, side}, 0, 0, cv::INTER_AREA);
    return make_scene(image, mask);
  };
  // Single strokes may differ, so the pictures are compared in blocks, and by how much texture they have.
  const auto reduced = [](const Scene& scene, int side) {
    cv::Mat small;
    cv::resize(gray_of(scene), small, {side, side}, 0, 0, cv::INTER_AREA);
    return small;
  };
  const auto texture = [&](const Scene& scene) {
    cv::Mat detail;
    cv::Laplacian(reduced(scene, 128), detail, CV_32F);
    return cv::norm(detail);
  };
  for (const std::string& style : all_styles) {
    const Scene usual = styled(at_size(512), style);
    for (const int side : {256, 1024}) {
      INFO(style, " at ", side);
      const Scene other = styled(at_size(side), style);
      CHECK(mean_difference(reduced(usual, 16), reduced(other, 16)) < 4);
      CHECK(texture(other) / texture(usual) == about(1, 0.2));
    }
  }
}

TEST_CASE("stripes survive every style") {
  Scene scene = plain_disc(cv::Scalar::all(225));
  cv::Mat stripes = cv::Mat::zeros(scene.mask.size(), CV_8UC1);
  for (int x = 0; x < 700; x += 16) cv::line(stripes, {x, 0}, {x - 180, 511}, 255, 6);
  scene.image.setTo(cv::Scalar::all(30), stripes & scene.mask);
  const cv::Mat core = disc(512, 0.3);
  for (const std::string& style : all_styles) {
    INFO(style);
    const cv::Mat gray = gray_of(styled(scene, style));
    CHECK(cv::mean(gray, core & ~stripes)[0] - cv::mean(gray, core & stripes)[0] > 100);
  }
}

TEST_CASE("coloured styles keep the hue") {
  const auto hue_of = [](const cv::Scalar& rgb) {
    cv::Mat3f pixel(1, 1, cv::Vec3f(rgb[0], rgb[1], rgb[2]) / 255);
    cv::cvtColor(pixel, pixel, cv::COLOR_RGB2HSV);
    return pixel(0)[0];
  };
  for (const cv::Scalar& color : {cv::Scalar(110, 30, 15), {20, 40, 90}, {240, 220, 150}}) {
    for (const std::string style : {"cartoon", "painting", "mosaic"}) {
      INFO(style);
      CHECK(std::abs(hue_of(cv::mean(styled(plain_disc(color), style).image, disc(512, 0.3))) -
                     hue_of(color)) < 3);
    }
  }
}

}  // namespace stimforge::test
