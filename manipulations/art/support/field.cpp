#include "stimforge/manipulations/art/support/field.hpp"

#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/scene.hpp"

namespace stimforge::art {
namespace {

/// Twice the size, which may be a pixel more than the image that was halved.
cv::Mat doubled(const cv::Mat& half) {
  cv::Mat full;
  cv::resize(half, full, half.size() * 2);
  return full;
}

template <int Channels>
void fill_in(const cv::Mat& image, const cv::Mat1f& known, const cv::Mat& guess, float trust, cv::Mat& out) {
  using Pixel = cv::Vec<float, Channels>;
  for (int y = 0; y < image.rows; ++y) {
    for (int x = 0; x < image.cols; ++x) {
      const float share = known(y, x) / 255;
      const float gain = share * trust > 1 ? 1 / share : trust;
      out.at<Pixel>(y, x) = image.at<Pixel>(y, x) * gain + guess.at<Pixel>(y, x) * (1 - share * gain);
    }
  }
}

/// Coarser levels trust a smaller known share, so that a gap takes its colour from close by.
cv::Mat pull_push(const cv::Mat& image, const cv::Mat1f& known, float trust) {
  if (image.total() == 1) {
    if (known(0, 0) > 0) return image * (255.0 / known(0, 0));
    return {1, 1, image.type(), cv::Scalar::all(mid_gray)};
  }
  const cv::Mat guess = doubled(pull_push(halved(image), halved(known), trust * 3));
  cv::Mat result(image.size(), image.type());
  (image.channels() == 1 ? fill_in<1> : fill_in<3>)(image, known, guess, trust, result);
  return result;
}

}  // namespace

cv::Mat halved(const cv::Mat& image) {
  cv::Mat even = image;
  if (image.rows % 2 != 0 || image.cols % 2 != 0) {
    cv::copyMakeBorder(image, even, 0, image.rows % 2, 0, image.cols % 2, cv::BORDER_REPLICATE);
  }
  cv::Mat half;
  cv::resize(even, half, even.size() / 2, 0, 0, cv::INTER_AREA);
  return half;
}

cv::Mat blurred(const cv::Mat& image, double sigma) {
  cv::Mat result;
  if (sigma < 3) {
    const int side = 2 * cvCeil(2.5 * sigma) + 1;
    cv::GaussianBlur(image, result, {side, side}, sigma, sigma, cv::BORDER_REPLICATE);
    return result;
  }
  // Halving and doubling add a variance of 1 between them.
  result = doubled(blurred(halved(image), std::sqrt(sigma * sigma - 1) / 2));
  return result.size() == image.size() ? result : result(cv::Rect({}, image.size())).clone();
}

cv::Mat extended(const cv::Mat& image, const cv::Mat1f& known) {
  return cv::countNonZero(known < 255) == 0 ? image : pull_push(image, known, 1);
}

float quantile(const cv::Mat1f& image, const cv::Mat1b& where, double share) {
  const int step = 1 + static_cast<int>(std::sqrt(cv::countNonZero(where) / 4000.0));
  std::vector<float> values;
  for (int y = 0; y < image.rows; y += step) {
    for (int x = y / step % step; x < image.cols; x += step) {
      if (where(y, x) != 0) values.push_back(image(y, x));
    }
  }
  if (values.empty()) return 0;
  const auto chosen = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

cv::Mat1f noise(cv::Size size, double grain, Random random) {
  cv::Mat1f grains(cvCeil(size.height / grain), cvCeil(size.width / grain));
  random.fill_normal({grains[0], grains.total()});
  cv::Mat1f result;
  cv::resize(grains, result, size, 0, 0, cv::INTER_CUBIC);
  return result;
}

}  // namespace stimforge::art
