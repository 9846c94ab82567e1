#include "support/scenes.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/random.hpp"

namespace stimforge::test {

cv::Mat textured_image(cv::Size size, int channels, std::uint64_t seed) {
  Random random(seed);
  cv::Mat image(size, CV_32FC(channels), cv::Scalar::all(mid_gray));
  for (const int grain : {1, 4, 16}) {
    cv::Mat noise(size / grain + cv::Size(1, 1), image.type());
    random.fill_normal({noise.ptr<float>(), noise.total() * channels});
    cv::resize(noise, noise, size, 0, 0, cv::INTER_CUBIC);
    image += noise * 20;
  }
  return to_bytes(image);
}

cv::Mat blob_mask(cv::Size size) {
  cv::Mat mask = cv::Mat::zeros(size, CV_8UC1);
  const cv::Point centre(size.width * 9 / 20, size.height * 2 / 5);
  cv::ellipse(mask, centre, {size.width / 4, size.height / 5}, 20, 0, 360, 255, cv::FILLED, cv::LINE_AA);
  cv::line(mask, centre, {size.width * 3 / 5, size.height * 5 / 6}, 255, size.width / 16 + 1, cv::LINE_AA);
  return mask;
}

Scene blob_scene(cv::Size size, int channels, std::uint64_t seed) {
  return make_scene(textured_image(size, channels, seed), blob_mask(size));
}

double max_difference(const cv::Mat& a, const cv::Mat& b, const cv::Mat& where) {
  return cv::norm(to_float(a), to_float(b), cv::NORM_INF, where);
}

double mean_difference(const cv::Mat& a, const cv::Mat& b) {
  return cv::norm(to_float(a), to_float(b), cv::NORM_L1) / static_cast<double>(a.total() * a.channels());
}

}  // namespace stimforge::test
