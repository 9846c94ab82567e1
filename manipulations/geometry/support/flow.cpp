#include "stimforge/manipulations/geometry/support/flow.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/geometry/support/sampling.hpp"

namespace stimforge::geometry {
namespace {

/// Where `count` pixels from `first` on read, plus `offset`. The batch's other points read nearby.
STIMFORGE_VECTORISED void find_sources(const Shifts& shifts, cv::Point first, int count, cv::Point offset,
                                       Points& points) {
  const float* across = shifts[0][first.y] + first.x;
  const float* down = shifts[1][first.y] + first.x;
  const cv::Point start = first + offset;
  for (int i = 0; i < count; ++i) {
    points.x[i] = static_cast<float>(start.x + i) + across[i];
    points.y[i] = static_cast<float>(start.y) + down[i];
  }
  for (int i = count; i < batch; ++i) {
    points.x[i] = points.x[count - 1];
    points.y[i] = points.y[count - 1];
  }
}

Shifts followed_by(const Shifts& first, const Shifts& second) {
  Shifts both = {first[0].clone(), first[1].clone()};
  Points points;
  for (int y = 0; y < both[0].rows; ++y) {
    for (int x = 0; x < both[0].cols; x += batch) {
      const int count = std::min(batch, both[0].cols - x);
      find_sources(first, {x, y}, count, {}, points);
      for (const int axis : {0, 1}) add_linear(second[axis], points, count, &both[axis](y, x));
    }
  }
  return both;
}

/// Marks the pixels that read within `area`, give or take the step to their neighbours.
STIMFORGE_VECTORISED void mark_readers(const Shifts& shifts, const cv::Rect2f area, cv::Mat1b& readers) {
  const int cols = readers.cols;
  for (int y = 0; y < readers.rows; ++y) {
    const float* across = shifts[0][y];
    const float* down = shifts[1][y];
    uchar* __restrict marks = readers[y];
    for (int x = 0; x < cols; ++x) {
      const float outside = std::max(std::abs(x + across[x] - area.x - area.width / 2) - area.width / 2,
                                     std::abs(y + down[x] - area.y - area.height / 2) - area.height / 2);
      marks[x] = outside < 2 ? 1 : 0;
    }
  }
}

}  // namespace

Shifts repeated(const Shifts& step, int count) {
  if (count == 1) return step;
  const Shifts half = repeated(step, count / 2);
  const Shifts even = followed_by(half, half);
  return count % 2 == 0 ? even : followed_by(even, step);
}

Flow::Flow(const Shifts& shifts, const cv::Rect& area, cv::Size frame) : area_(area), frame_(frame) {
  const cv::Vec2d cell(1.0 * area.width / shifts[0].cols, 1.0 * area.height / shifts[0].rows);
  for (const int axis : {0, 1}) cv::resize(shifts[axis] * cell[axis], shifts_[axis], area.size());
}

cv::Rect Flow::reach(const cv::Rect& area) const {
  cv::Mat1b readers(area_.size());
  mark_readers(shifts_, area - area_.tl(), readers);
  const cv::Rect box = cv::boundingRect(readers);
  return box.empty() ? box : padded(box, 2, area_.size()) + area_.tl();
}

cv::Mat Flow::carry(const Layer& layer, const cv::Rect& target, Filter /*filter*/) const {
  // Nothing flows in from beyond the frame, so there the layer's own border repeats. Every layer's reductions
  // share one grid, which keeps a mask in step with its image.
  constexpr int coarsest = 1 << Reductions::halvings;
  const cv::Rect placed(layer.origin, layer.pixels.size());
  const cv::Rect around = padded(placed, 2 * coarsest, frame_);
  const cv::Rect wider(cv::Point(around.x - around.x % coarsest, around.y - around.y % coarsest),
                       around.br());
  const Reductions reductions(to_float(view_of(layer, wider)));
  const cv::Point offset = area_.tl() - wider.tl();
  const cv::Rect part = target - area_.tl();
  cv::Mat result(target.size(), reductions.pixels.type());
  Points points;
  Points right;
  Points below;
  for (int y = part.y; y < part.br().y; ++y) {
    for (int x = part.x; x < part.br().x; x += batch) {
      const int count = std::min(batch, part.br().x - x);
      find_sources(shifts_, {x, y}, count, offset, points);
      // The neighbour on either side will do.
      const int next = x + 1 < area_.width ? x + 1 : x - 1;
      find_sources(shifts_, {next, y}, std::min(count, area_.width - next), offset, right);
      find_sources(shifts_, {x, y + 1 < area_.height ? y + 1 : y - 1}, count, offset, below);
      read_patches(reductions, points, right, below, count, result.ptr<float>(y - part.y, x - part.x));
    }
  }
  return result;
}

}  // namespace stimforge::geometry
