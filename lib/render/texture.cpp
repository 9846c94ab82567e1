#include "stimforge/render/texture.hpp"

#include <algorithm>
#include <numeric>

#include <opencv2/core/hal/intrin.hpp>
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

/// The two texels on either side of a coordinate from 0 to 1, and the second one's share.
struct Neighbours {
  int first;
  int second;
  float share;

  Neighbours(float coordinate, int count) {
    const float place = coordinate * static_cast<float>(count) + 0.5F;
    second = static_cast<int>(place);
    share = place - static_cast<float>(second);
    first = (second == 0 ? count : second) - 1;
    if (second == count) second = 0;
  }
};

// Only v_muladd, since OpenCV 4 changed from operators to v_sub and v_mul.
using Color = cv::v_float32x4;

Color between(const Color& from, const Color& to, float share) {
  return cv::v_muladd(cv::v_muladd(from, cv::v_setall_f32(-1), to), cv::v_setall_f32(share), from);
}

[[gnu::always_inline]] inline Color bilinear(const cv::Mat& level, float u, float v) {
  const Neighbours x(u, level.cols);
  const Neighbours y(v, level.rows);
  const auto texel = [&](int row, int column) {
    return cv::v_cvt_f32(cv::v_reinterpret_as_s32(cv::v_load_expand(level.ptr<ushort>(row) + 4 * column)));
  };
  return between(between(texel(y.first, x.first), texel(y.first, x.second), x.share),
                 between(texel(y.second, x.first), texel(y.second, x.second), x.share), y.share);
}

float wrapped(float coordinate) {
  return std::min(1.0F, std::max(0.0F, coordinate - static_cast<float>(cvFloor(coordinate))));
}

}  // namespace

Texture::Texture(const cv::Mat& image) : levels_(1) {
  cv::cvtColor(with_channels(to_linear_words(image), 3), levels_[0], cv::COLOR_RGB2RGBA);
  while (levels_.back().total() > 1) {
    cv::Mat half;
    cv::resize(levels_.back(), half, (levels_.back().size() + cv::Size(1, 1)) / 2, 0, 0, cv::INTER_AREA);
    levels_.push_back(half);
  }
}

cv::Vec3f Texture::sample(const cv::Vec2f& uv, float level) const {
  const float u = wrapped(uv[0]);
  const float v = wrapped(uv[1]);
  level = std::min(std::max(0.0F, level), static_cast<float>(std::ssize(levels_) - 1));
  const auto finer = static_cast<int>(level);
  const float share = level - static_cast<float>(finer);
  Color color = bilinear(levels_[finer], u, v);
  if (share > 0) color = between(color, bilinear(levels_[finer + 1], u, v), share);
  cv::Vec4f values;
  cv::v_store(values.val, cv::v_muladd(color, cv::v_setall_f32(1 / white), cv::v_setzero_f32()));
  return {values[0], values[1], values[2]};
}

}  // namespace stimforge
