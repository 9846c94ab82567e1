#include "stimforge/dataset/run_mask.hpp"

#include <algorithm>

#include <opencv2/core.hpp>

namespace stimforge {

RunMask RunMask::union_of(std::vector<Run> runs) {
  if (!std::ranges::is_sorted(runs)) std::ranges::sort(runs);
  RunMask mask;
  for (const Run& run : runs) {
    if (!mask.empty() && mask.runs.back().x == run.x && mask.runs.back().bottom >= run.top) {
      mask.runs.back().bottom = std::max(mask.runs.back().bottom, run.bottom);
    } else {
      mask.runs.push_back(run);
    }
  }
  return mask;
}

RunMask RunMask::from_pixels(const cv::Mat& mask) {
  const cv::Mat columns = mask.t() >= 128;
  RunMask found;
  for (int x = 0; x < columns.rows; ++x) {
    const uchar* first = columns.ptr(x);
    const uchar* last = first + columns.cols;
    for (const uchar* top = std::find(first, last, 255); top != last;) {
      const uchar* bottom = std::find(top, last, 0);
      found.runs.push_back({x, static_cast<int>(top - first), static_cast<int>(bottom - first)});
      top = std::find(bottom, last, 255);
    }
  }
  return found;
}

cv::Rect RunMask::box() const {
  if (empty()) return {};
  return {cv::Point(runs.front().x, std::ranges::min(runs, {}, &Run::top).top),
          cv::Point(runs.back().x + 1, std::ranges::max(runs, {}, &Run::bottom).bottom)};
}

double RunMask::area() const { return area_within(box()); }

double RunMask::area_within(const cv::Rect2d& window) const {
  const auto overlap = [](double first, double last, double start, double length) {
    return std::max(std::min(last, start + length) - std::max(first, start), 0.0);
  };
  double area = 0;
  for (const Run& run : runs) {
    area += overlap(run.x, run.x + 1, window.x, window.width) *
            overlap(run.top, run.bottom, window.y, window.height);
  }
  return area;
}

void RunMask::paint(cv::Mat& canvas, cv::Point origin, uchar value) const {
  const std::size_t stride = canvas.step;
  for (const Run& run : runs) {
    const int x = run.x - origin.x;
    if (x < 0 || x >= canvas.cols) continue;
    uchar* column = canvas.data + x;
    const int bottom = std::min(run.bottom - origin.y, canvas.rows);
    for (int y = std::max(run.top - origin.y, 0); y < bottom; ++y) column[y * stride] = value;
  }
}

cv::Mat RunMask::pixels(const cv::Rect& area) const {
  cv::Mat canvas = cv::Mat::zeros(area.size(), CV_8UC1);
  paint(canvas, area.tl());
  return canvas;
}

}  // namespace stimforge
