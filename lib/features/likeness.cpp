#include "stimforge/features/likeness.hpp"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"

namespace stimforge::analysis {
namespace {

cv::Mat gray_square(const cv::Mat& image, int side) {
  cv::Mat square;
  cv::resize(to_float(with_channels(image, 1)), square, {side, side}, 0, 0, cv::INTER_AREA);
  return square;
}

/// Faint detail counts as much as strong, or one horizon would make any two landscapes alike.
cv::Mat detail(const cv::Mat& image, int side) {
  constexpr double faintest = 2;
  const auto blurred = [](const cv::Mat& sharp, double sigma) {
    cv::Mat result;
    cv::GaussianBlur(sharp, result, {}, sigma);
    return result;
  };
  const cv::Mat square = gray_square(image, side);
  const cv::Mat band = blurred(square, 0.8) - blurred(square, 2);
  cv::Mat strength;
  cv::sqrt(blurred(band.mul(band), 2) + faintest, strength);
  return band / strength;
}

}  // namespace

Fingerprint fingerprint(const cv::Mat& image) {
  constexpr int side = 8;
  cv::Mat1f cosines;
  cv::dct(gray_square(image, 4 * side), cosines);
  Fingerprint print{};
  for (int y = 0; y < side; ++y) {
    // Amplitudes fall as the frequency rises, so this weighs all alike, and leaves out the mean.
    for (int x = 0; x < side; ++x)
      print[(x % 2 * side + y) * side / 2 + x / 2] = cosines(y, x) * std::hypot(x, y);
  }
  const double length = cv::norm(print);
  for (double& value : print) value = length > 1 ? value / length : 0;
  return print;
}

double likeness(const cv::Mat& first, const cv::Mat& second) {
  constexpr int side = 80;
  constexpr int margin = 12;
  const cv::Mat middle = detail(first, side)(cv::Rect(margin, margin, side - 2 * margin, side - 2 * margin));
  // OpenCV takes a flat template to match everything.
  if (cv::norm(middle) < 1) return 0;
  cv::Mat mirrored;
  cv::flip(middle, mirrored, 1);
  const cv::Mat reduced = gray_square(second, 3 * side);
  double best = 0;
  for (int scaled = side - 12; scaled <= side + 15; scaled += 3) {
    const cv::Mat searched = detail(reduced, scaled);
    for (const cv::Mat& sought : {middle, mirrored}) {
      cv::Mat fits;
      cv::matchTemplate(searched, sought, fits, cv::TM_CCOEFF_NORMED);
      double fit = 0;
      cv::minMaxLoc(fits, nullptr, &fit);
      best = std::max(best, fit);
    }
  }
  return best;
}

}  // namespace stimforge::analysis
