#include "stimforge/core/box_fill.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include <opencv2/core.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/scene.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

/// A copy of all but `box`, which is left unset.
cv::Mat copy_around(const cv::Mat& image, const cv::Rect& box) {
  cv::Mat copy(image.size(), image.type());
  for (int y = 0; y < image.rows; ++y) {
    const int skipped = y >= box.y && y < box.br().y ? box.width : 0;
    const std::size_t start = (box.x + skipped) * image.elemSize();
    std::memcpy(copy.ptr(y), image.ptr(y), box.x * image.elemSize());
    std::memcpy(copy.ptr(y) + start, image.ptr(y) + start, image.cols * image.elemSize() - start);
  }
  return copy;
}

/// Left, right, above and below.
std::array<cv::Rect, 4> strips_beside(const cv::Rect& box, cv::Size image) {
  const cv::Point end = box.br();
  return {{{0, 0, box.x, image.height},
           {end.x, 0, image.width - end.x, image.height},
           {0, 0, image.width, box.y},
           {0, end.y, image.width, image.height - end.y}}};
}

/// For each line of a box along one axis: the line that one side's mirror shows there, and its weight.
struct Mirror {
  std::vector<int> lines;
  std::vector<float> weights;

  Mirror(int start, int length, cv::Range strip, float preference) {
    // A narrow strip repeats many times, which makes stripes.
    const float richness = std::min(2.0F * strip.size() / length, 1.0F);
    for (int line = start; line < start + length; ++line) {
      const float distance = line >= strip.end ? line - strip.end + 1 : strip.start - line;
      // Steep, since a mean of two textures has less contrast than either.
      const float nearness = preference * richness / distance;
      weights.push_back(nearness * nearness * nearness * nearness);
      lines.push_back(strip.empty() ? line
                                    : strip.start + cv::borderInterpolate(line - strip.start, strip.size(),
                                                                          cv::BORDER_REFLECT));
    }
  }
};

/// The same for each value of a row, in place of each pixel.
Mirror per_value(Mirror mirror, int channels) {
  const Mirror pixels = mirror;
  mirror.lines.resize(pixels.lines.size() * channels);
  mirror.weights.resize(mirror.lines.size());
  for (std::size_t i = 0; i < mirror.lines.size(); ++i) {
    mirror.lines[i] = pixels.lines[i / channels] * channels + static_cast<int>(i % channels);
    mirror.weights[i] = pixels.weights[i / channels];
  }
  return mirror;
}

STIMFORGE_VECTORISED void mix_mirrors(const float* row, const Mirror& left, const Mirror& right,
                                      const float* above, float above_weight, const float* below,
                                      float below_weight, float* __restrict out) {
  const int count = static_cast<int>(left.lines.size());
  for (int i = 0; i < count; ++i) out[i] = left.weights[i] * row[left.lines[i]];
  for (int i = 0; i < count; ++i) out[i] += right.weights[i] * row[right.lines[i]];
  for (int i = 0; i < count; ++i) {
    out[i] = (out[i] + above_weight * above[i] + below_weight * below[i]) /
             (left.weights[i] + right.weights[i] + above_weight + below_weight);
  }
}

}  // namespace

cv::Rect with_slivers(const cv::Rect& box, cv::Size image) {
  return box.empty() ? box : padded(box, 2 + std::min(image.width, image.height) / 100, image);
}

cv::Rect largest_strip(const cv::Rect& box, cv::Size image) {
  return std::ranges::max(strips_beside(box, image), {}, [](const cv::Rect& strip) { return strip.area(); });
}

cv::Mat filled_over(const cv::Mat& image, const cv::Rect& box, double level) {
  cv::Mat result = copy_around(image, box);
  for (int y = box.y; y < box.br().y; ++y)
    std::fill_n(result.ptr<float>(y, box.x), box.width * image.channels(), static_cast<float>(level));
  return result;
}

cv::Mat tiled_over(const cv::Mat& image, const cv::Rect& box) {
  const cv::Rect tile = largest_strip(box, image.size());
  if (tile.empty()) return flat_image(image.size(), image.type(), mid_gray);
  cv::Mat result = copy_around(image, box);
  for (int y = box.y; y < box.br().y; ++y) {
    for (int x = box.x, count = 0; x < box.br().x; x += count) {
      count = std::min(tile.width - x % tile.width, box.br().x - x);
      std::memcpy(result.ptr(y, x), image.ptr(tile.y + y % tile.height, tile.x + x % tile.width),
                  count * image.elemSize());
    }
  }
  return result;
}

cv::Mat mirrored_over(const cv::Mat& image, const cv::Rect& box) {
  CV_Assert(image.depth() == CV_32F);
  if (box.size() == image.size()) return flat_image(image.size(), image.type(), mid_gray);
  // Scenes lie in level layers, which mirrors at the sides continue.
  constexpr float sideways = 3;
  const cv::Point end = box.br();
  const Mirror left = per_value({box.x, box.width, {0, box.x}, sideways}, image.channels());
  const Mirror right = per_value({box.x, box.width, {end.x, image.cols}, sideways}, image.channels());
  const Mirror above(box.y, box.height, {0, box.y}, 1);
  const Mirror below(box.y, box.height, {end.y, image.rows}, 1);
  cv::Mat result = copy_around(image, box);
  for (int y = 0; y < box.height; ++y) {
    mix_mirrors(image.ptr<float>(box.y + y), left, right, image.ptr<float>(above.lines[y], box.x),
                above.weights[y], image.ptr<float>(below.lines[y], box.x), below.weights[y],
                result.ptr<float>(box.y + y, box.x));
  }
  return result;
}

}  // namespace stimforge
