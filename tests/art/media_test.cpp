// What makes each style its medium.
#include <map>

#include "styled.hpp"
#include "support/about.hpp"

namespace stimforge::test {
namespace {

/// The separate patches of non-zero pixels.
int patches(const cv::Mat& pixels) {
  cv::Mat labels;
  return cv::connectedComponents(pixels, labels, 4) - 1;
}

/// How well the texture on a ring round the image's centre runs along the ring: 1 along, -1 across.
double tangency(const cv::Mat1f& gray, double inner_share, double outer_share, int symmetry = 2) {
  cv::Mat1f dx;
  cv::Mat1f dy;
  cv::Scharr(gray, dx, CV_32F, 1, 0);
  cv::Scharr(gray, dy, CV_32F, 0, 1);
  std::vector<cv::Point> ring;
  cv::findNonZero(disc(gray.cols, outer_share) & ~disc(gray.cols, inner_share), ring);
  double agreement = 0;
  double total = 0;
  for (const cv::Point pixel : ring) {
    const double energy = dx(pixel) * dx(pixel) + dy(pixel) * dy(pixel);
    const double radial = std::atan2(pixel.y - gray.rows / 2, pixel.x - gray.cols / 2);
    agreement += energy * std::cos(symmetry * (std::atan2(dy(pixel), dx(pixel)) - radial));
    total += energy;
  }
  return agreement / total;
}

double deviation(const cv::Mat& gray, const cv::Mat& where) {
  cv::Scalar mean;
  cv::Scalar spread;
  cv::meanStdDev(gray, mean, spread, where);
  return spread[0];
}

}  // namespace

TEST_CASE("a cartoon has a few flat colours") {
  Scene scene = plain_disc({});
  cv::Mat3f ramp = scene.image;
  ramp.forEach([](cv::Vec3f& color, const int* at) { color = cv::Vec3f(at[1] / 2.0F, at[0] / 2.0F, 120); });
  for (const int most : {3, 7}) {
    const cv::Mat3b image = to_bytes(styled(scene, fmt::format("cartoon colors={}", most)).image);
    std::vector<cv::Point> inside;
    cv::findNonZero(disc(512, 0.33), inside);
    std::map<int, double> shares;
    for (const cv::Point pixel : inside)
      shares[cv::Vec3i(image(pixel)).dot({65536, 256, 1})] += 1.0 / inside.size();
    std::erase_if(shares, [](const auto& color) { return color.second < 0.01; });
    double flat = 0;
    for (const auto& [color, share] : shares) flat += share;
    CHECK(std::ssize(shares) == most);
    CHECK(flat > 0.95);
  }
}

TEST_CASE("a plain object is drawn with one closed line and nothing else") {
  for (const double level : {5, 128, 250}) {
    const cv::Mat gray = gray_of(styled(plain_disc(cv::Scalar::all(level)), "line_drawing"));
    CHECK(patches(gray < 128) == 1);
    CHECK(patches(gray >= 128) == 2);
  }
}

TEST_CASE("an object cut by the frame gets no line along the frame") {
  const Scene scene = make_scene(cv::Mat(64, 64, CV_8UC1, 90), cv::Mat(64, 64, CV_8UC1, 255));
  CHECK(cv::countNonZero(styled(scene, "line_drawing").image < 254) == 0);
}

TEST_CASE("a sliver of background inside the mask is cut off, not outlined twice") {
  Scene scene = plain_disc({40, 160, 40});
  scene.image.setTo(cv::Scalar(230, 200, 180), disc(512, 0.338));
  const Scene cartoon = styled(scene, "cartoon");
  cv::Mat greenness;
  cv::transform(cartoon.image, greenness, cv::Matx13f(-1, 1, 0));
  CHECK(cv::countNonZero(greenness > 10) == 0);
  CHECK(cv::countNonZero(cartoon.mask & ~disc(512, 0.349)) == 0);
  CHECK(patches(gray_of(styled(scene, "line_drawing")) < 128) == 1);
}

TEST_CASE("a dark bulge, such as a wheel, is not mistaken for background") {
  cv::Mat mask = cv::Mat::zeros(512, 512, CV_8UC1);
  mask(cv::Rect(76, 180, 360, 150)) = 255;
  cv::Mat image(mask.size(), CV_8UC3, cv::Scalar::all(15));
  image.setTo(cv::Scalar(200, 40, 40), mask);
  cv::circle(mask, {150, 330}, 13, 255, cv::FILLED);
  CHECK(styled(make_scene(image, mask), "cartoon").box.br().y >= 340);
}

TEST_CASE("a highlight does not turn the rest of a sketch black") {
  Scene scene = plain_disc(cv::Scalar::all(150));
  scene.image.setTo(cv::Scalar::all(255), disc(512, 0.08));
  CHECK(cv::mean(styled(scene, "sketch").image, disc(512, 0.3) & ~disc(512, 0.12))[0] > 150);
}

TEST_CASE("a line drawing finds a faint crease and an eye, on dark and pale objects") {
  for (const double level : {35, 235}) {
    Scene scene = plain_disc(cv::Scalar::all(level));
    cv::line(scene.image, {180, 300}, {330, 300}, cv::Scalar::all(level - 22), 3);
    cv::circle(scene.image, {256, 200}, 3, cv::Scalar::all(level - 30), cv::FILLED);
    const cv::Mat gray = gray_of(styled(scene, "line_drawing"));
    CHECK(cv::mean(gray(cv::Rect(200, 300, 110, 1)))[0] < 30);
    CHECK(gray.at<float>(200, 256) < 30);
    CHECK(patches(gray < 128) == 3);
  }
}

TEST_CASE("a sketch carries tone in strokes that follow the form") {
  Scene scene = plain_disc({});
  for (int band = 0; band < 4; ++band)
    scene.image.colRange(76 + 90 * band, 166 + 90 * band) = cv::Scalar::all(20 + 75 * band);
  const cv::Mat gray = gray_of(styled(scene, "sketch grain=0"));
  const auto band = [&](int index) { return gray(cv::Rect(100 + 90 * index, 216, 42, 80)); };
  for (int index = 0; index < 3; ++index) {
    CHECK(cv::mean(band(index + 1))[0] - cv::mean(band(index))[0] > 25);
    CHECK(deviation(band(index), {}) > 15);
  }
  CHECK(tangency(gray_of(styled(plain_disc(cv::Scalar::all(60)), "sketch grain=0")), 0.28, 0.33) > 0.6);
}

TEST_CASE("brush strokes show on a plain object, and follow its outline") {
  const cv::Mat gray = gray_of(styled(plain_disc({180, 120, 60}), "painting"));
  CHECK(deviation(gray, disc(512, 0.3)) > 4);
  CHECK(tangency(gray, 0.28, 0.33) > 0.6);
}

TEST_CASE("tesserae have the size asked for, are parted by seams, and run along the outline") {
  const Scene scene = plain_disc(cv::Scalar::all(200));
  const cv::Mat core = disc(512, 0.34);
  for (const int tile : {14, 20}) {
    const cv::Mat gray = gray_of(styled(scene, fmt::format("mosaic tile={}px", tile)));
    const double side = std::sqrt(cv::countNonZero(core) / static_cast<double>(patches((gray > 180) & core)));
    CHECK(side / tile == about(1, 0.12));
    CHECK(tangency(gray, 0.2, 0.33, 4) > 0.6);
  }
}

TEST_CASE("a painting marks an edge that has no contrast") {
  // A gray fuselage with a black belly. The setting is lit to show the belly, and so meets the gray.
  cv::Mat image(512, 512, CV_8UC1, 110);
  cv::Mat mask = cv::Mat::zeros(image.size(), CV_8UC1);
  mask(cv::Rect(70, 240, 370, 40)) = 255;
  image(cv::Rect(70, 240, 370, 20)) = 125;
  image(cv::Rect(70, 260, 370, 20)) = 10;
  cv::Mat1f rows;
  cv::reduce(styled(make_scene(image, mask), "painting").image(cv::Rect(100, 230, 310, 20)), rows, 1,
             cv::REDUCE_AVG);
  CHECK(*std::ranges::min_element(rows) < std::min(rows(0), rows(19)) - 25);
}

TEST_CASE("emphasis shows an object that has its setting's colour") {
  const Scene scene = plain_disc(cv::Scalar::all(mid_gray));
  for (const std::string& style : region_styles) {
    const auto contrast = [&](const std::string& step) {
      const cv::Mat gray = gray_of(styled(scene, step));
      return std::abs(cv::mean(gray, disc(512, 0.34))[0] -
                      cv::mean(gray, disc(512, 0.42) & ~disc(512, 0.36))[0]);
    };
    CHECK(contrast(style) > 30);
    // A mosaic's object has smaller tesserae and so more grout, which alone darkens it by 7 or 8 levels.
    if (style == "mosaic") {
      CHECK(contrast("mosaic emphasis=0 seam=0") < 3);
    } else {
      CHECK(contrast(style + " emphasis=0") < 8);
    }
  }
}

}  // namespace stimforge::test
