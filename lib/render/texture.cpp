#include "stimforge/render/texture.hpp"

#include <algorithm>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"

namespace stimforge {
namespace {

constexpr float white = 65535;

cv::Mat to_linear_words(const cv::Mat& image) {
  cv::Mat words;
  if (image.depth() != CV_8U) {
    to_linear_light(image).convertTo(words, CV_16U, white / 255);
    return words;
  }
  cv::Mat_<float> ramp(1, 256);
  std::iota(ramp.begin(), ramp.end(), 0.0F);
  to_linear_light(ramp).convertTo(ramp, CV_32F, white / 255);
  ramp.convertTo(words, CV_16U);
  cv::Mat mapped;
  cv::LUT(image, words, mapped);
  return mapped;
}

/// The two texels on either side of a coordinate, and the second one's share.
struct Neighbours {
  int first;
  int second;
  float share;

  Neighbours(float coordinate, int count) {
    const float place =
        std::clamp(coordinate - static_cast<float>(cvFloor(coordinate)), 0.0F, 1.0F) * count + 0.5F;
    second = static_cast<int>(place);
    share = place - second;
    first = (second == 0 ? count : second) - 1;
    if (second == count) second = 0;
  }
};

cv::Vec3f bilinear(const cv::Mat& level, const cv::Vec2f& uv) {
  const Neighbours x(uv[0], level.cols);
  const Neighbours y(uv[1], level.rows);
  const auto* upper = level.ptr<cv::Vec3w>(y.first);
  const auto* lower = level.ptr<cv::Vec3w>(y.second);
  cv::Vec3f color;
  for (int c = 0; c < 3; ++c) {
    const float top = upper[x.first][c] + x.share * (upper[x.second][c] - upper[x.first][c]);
    const float bottom = lower[x.first][c] + x.share * (lower[x.second][c] - lower[x.first][c]);
    color[c] = (top + y.share * (bottom - top)) * (1 / white);
  }
  return color;
}

}  // namespace

Texture::Texture(const cv::Mat& image) : levels_{with_channels(to_linear_words(image), 3)} {
  while (levels_.back().total() > 1) {
    cv::Mat half;
    cv::resize(levels_.back(), half, (levels_.back().size() + cv::Size(1, 1)) / 2, 0, 0, cv::INTER_AREA);
    levels_.push_back(half);
  }
}

cv::Vec3f Texture::sample(const cv::Vec2f& uv, float level) const {
  if (!(level > 0)) return bilinear(levels_.front(), uv);
  if (level >= static_cast<float>(levels_.size() - 1)) return bilinear(levels_.back(), uv);
  const auto finer = static_cast<int>(level);
  const float share = level - finer;
  return bilinear(levels_[finer], uv) * (1 - share) + bilinear(levels_[finer + 1], uv) * share;
}

}  // namespace stimforge
