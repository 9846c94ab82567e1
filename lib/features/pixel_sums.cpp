#include "stimforge/features/pixel_sums.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include <opencv2/core.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge::analysis {
namespace {

constexpr int object_level = 255;
constexpr int context_level = 0;
constexpr int half_level = 128;

/// Of offsets from one pixel's value, so that an even region has an SD of exactly 0.
struct Sums {
  double origin = 0;
  double count = 0;
  double sum = 0;
  double squares = 0;

  [[nodiscard]] Luminance luminance() const {
    return {origin + sum / count, std::sqrt(std::max(squares / count - std::pow(sum / count, 2), 0.0))};
  }
};

/// Adds the pixels whose weight is `level`.
STIMFORGE_VECTORISED void add_row(const float* row, const std::uint8_t* weights, int width, int level,
                                  Sums& sums) {
  const auto* first = static_cast<const std::uint8_t*>(std::memchr(weights, level, width));
  if (first == nullptr) return;
  if (sums.count == 0) sums.origin = row[first - weights];
  const double origin = sums.origin;
  double count = 0;
  double sum = 0;
  double squares = 0;
#pragma omp simd reduction(+ : count, sum, squares)
  for (int x = 0; x < width; ++x) {
    const double share = weights[x] == level ? 1.0F : 0.0F;
    const double offset = share * (row[x] - origin);
    count += share;
    sum += offset;
    squares += offset * offset;
  }
  sums = {origin, sums.count + count, sums.sum + sum, sums.squares + squares};
}

/// The object's mean in a window, less the context's.
double step_within(const cv::Mat& gray, const cv::Mat& mask, const cv::Rect& window) {
  double object = 0;
  double context = 0;
  int in_object = 0;
  int in_context = 0;
  for (int y = window.y; y < window.br().y; ++y) {
    const auto* row = gray.ptr<float>(y);
    const std::uint8_t* weights = mask.ptr(y);
    for (int x = window.x; x < window.br().x; ++x) {
      if (weights[x] == object_level) {
        object += row[x];
        ++in_object;
      } else if (weights[x] == context_level) {
        context += row[x];
        ++in_context;
      }
    }
  }
  return object / in_object - context / in_context;
}

/// Marks the object's pixels in a row that have a neighbour outside it, and returns whether there are any.
STIMFORGE_VECTORISED bool mark_outline(const std::uint8_t* above, const std::uint8_t* row,
                                       const std::uint8_t* below, int width, std::uint8_t* __restrict marks) {
  std::uint8_t any = 0;
  for (int x = 1; x < width - 1; ++x) {
    const std::uint8_t faintest = std::min(std::min(above[x], below[x]), std::min(row[x - 1], row[x + 1]));
    marks[x] =
        static_cast<std::uint8_t>(row[x] >= half_level) & static_cast<std::uint8_t>(faintest < half_level);
    any |= marks[x];
  }
  return any != 0;
}

STIMFORGE_VECTORISED int count_edges(const float* above, const float* row, const float* below, int width,
                                     float limit) {
  int count = 0;
  for (int x = 1; x < width - 1; ++x) {
    const float across =
        above[x + 1] - above[x - 1] + 2 * (row[x + 1] - row[x - 1]) + below[x + 1] - below[x - 1];
    const float down = below[x - 1] - above[x - 1] + 2 * (below[x] - above[x]) + below[x + 1] - above[x + 1];
    count += across * across + down * down > limit ? 1 : 0;
  }
  return count;
}

}  // namespace

RegionLuminance region_luminance(const cv::Mat& gray, const cv::Mat& mask) {
  Sums image;
  Sums object;
  Sums context;
  const std::vector<std::uint8_t> everywhere(gray.cols, object_level);
  for (int y = 0; y < gray.rows; ++y) {
    add_row(gray.ptr<float>(y), everywhere.data(), gray.cols, object_level, image);
    if (mask.empty()) continue;
    add_row(gray.ptr<float>(y), mask.ptr(y), gray.cols, object_level, object);
    add_row(gray.ptr<float>(y), mask.ptr(y), gray.cols, context_level, context);
  }
  RegionLuminance result{image.luminance(), object.luminance(), context.luminance(), 0, 0};
  cv::minMaxLoc(gray, &result.least, &result.greatest);
  return result;
}

std::vector<cv::Point> outline_points(const cv::Mat& mask) {
  std::vector<cv::Point> points;
  std::vector<std::uint8_t> marks(mask.cols);
  for (int y = 1; y < mask.rows - 1; ++y) {
    if (!mark_outline(mask.ptr(y - 1), mask.ptr(y), mask.ptr(y + 1), mask.cols, marks.data())) continue;
    for (int x = 1; x < mask.cols - 1; ++x) {
      if (marks[x] != 0) points.emplace_back(x, y);
    }
  }
  return points;
}

int outline_reach(double pixels_per_degree) {
  constexpr double degrees = 0.06;
  return std::max(2L, std::lround(degrees * pixels_per_degree));
}

double boundary_contrast(const cv::Mat& gray, const cv::Mat& mask, int reach) {
  double sum = 0;
  int count = 0;
  for (const cv::Point& point : outline_points(mask)) {
    const double step = step_within(gray, mask, padded({point, cv::Size(1, 1)}, reach, mask.size()));
    if (std::isnan(step)) continue;
    sum += std::abs(step);
    ++count;
  }
  return count > 0 ? sum / count : NAN;
}

double edge_density(const cv::Mat& gray, float threshold) {
  if (gray.rows < 3 || gray.cols < 3) return NAN;
  // Sobel's kernel gives eight times the gradient.
  const float limit = 64 * threshold * threshold;
  double count = 0;
  for (int y = 1; y < gray.rows - 1; ++y) {
    count +=
        count_edges(gray.ptr<float>(y - 1), gray.ptr<float>(y), gray.ptr<float>(y + 1), gray.cols, limit);
  }
  return count / (gray.rows - 2) / (gray.cols - 2);
}

}  // namespace stimforge::analysis
