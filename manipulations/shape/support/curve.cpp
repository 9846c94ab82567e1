#include "stimforge/manipulations/shape/support/curve.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/spectral/lanes.hpp"

namespace stimforge {
namespace {

struct Nearest {
  /// From 0 at the segment's start to 1 at its end.
  float along;
  float squared_distance;
};

/// Finds the points of a segment that are nearest to the pixels around it.
class Ruler {
 public:
  [[gnu::always_inline]] Ruler(cv::Point2f from, cv::Point2f to)
      : from_(from), run_(to - from), per_length_(run_ / std::max(run_.dot(run_), 1e-6F)) {}

  /// The pixels within `reach`, and some more.
  [[nodiscard]] cv::Rect around(float reach, cv::Size size) const {
    const cv::Point2f to = from_ + run_;
    const cv::Point first(cvCeil(std::min(from_.x, to.x) - reach), cvCeil(std::min(from_.y, to.y) - reach));
    const cv::Point last(cvFloor(std::max(from_.x, to.x) + reach), cvFloor(std::max(from_.y, to.y) + reach));
    return cv::Rect(first, last + cv::Point(1, 1)) & cv::Rect({}, size);
  }

  [[gnu::always_inline]] Nearest operator()(int x, int y) const {
    const float dx = static_cast<float>(x) - from_.x;
    const float dy = static_cast<float>(y) - from_.y;
    const float along = saturate(dx * per_length_.x + dy * per_length_.y);
    const float off_x = dx - run_.x * along;
    const float off_y = dy - run_.y * along;
    return {along, off_x * off_x + off_y * off_y};
  }

 private:
  cv::Point2f from_;
  cv::Point2f run_;
  cv::Point2f per_length_;
};

/// Works on whole vectors, so the width of `squares` is a multiple of the lanes.
STIMFORGE_VECTORISED void keep_nearest(cv::Point2f from, cv::Point2f to, float reach, cv::Mat1f& squares) {
  const Ruler ruler(from, to);
  const cv::Rect area = ruler.around(reach, squares.size());
  const std::size_t stride = squares.step1();
  for (int left = area.x / lanes * lanes; left < area.br().x; left += lanes) {
    float* row = squares[area.y] + left;
    for (int y = area.y; y < area.br().y; ++y, row += stride) {
      STIMFORGE_EACH_LANE(lane) row[lane] = fast_min(row[lane], ruler(left + lane, y).squared_distance);
    }
  }
}

STIMFORGE_VECTORISED void to_coverage(const float* squares, int count, float reach, uchar* __restrict out) {
  for (int x = 0; x < count; ++x)
    out[x] = static_cast<uchar>(static_cast<int>(std::rint(255 * saturate(reach - std::sqrt(squares[x])))));
}

STIMFORGE_VECTORISED void draw_segment_vectorised(const Segment& segment, float ink, cv::Mat1f& canvas) {
  const auto [from, to, from_width, to_width] = segment;
  const Ruler ruler(from, to);
  const cv::Rect area = ruler.around(std::max(from_width, to_width) / 2 + 0.5F, canvas.size());
  for (int y = area.y; y < area.br().y; ++y) {
    float* row = canvas[y];
    for (int x = area.x; x < area.x + area.width; ++x) {
      const auto [along, square] = ruler(x, y);
      const float width = from_width + (to_width - from_width) * along;
      row[x] = std::max(row[x], ink * std::min(saturate(width / 2 + 0.5F - std::sqrt(square)), width));
    }
  }
}

}  // namespace

void draw_segment(const Segment& segment, float ink, cv::Mat1f& canvas) {
  draw_segment_vectorised(segment, ink, canvas);
}

cv::Mat stroke(const std::vector<Curve>& curves, double width, cv::Size size) {
  const float reach =
      static_cast<float>(std::clamp<double>(width, 1, 4 * (size.width + size.height))) / 2 + 0.5F;
  cv::Mat1b coverage = flat_image(size, CV_8UC1, 0);
  cv::Rect area;
  for (const Curve& curve : curves) area |= padded(cv::boundingRect(curve), cvCeil(reach) + 1, size);
  if (area.empty()) return coverage;

  // Each segment costs the square of the width, so a wide stroke passes over points too close to bend it.
  const float spacing = std::min(reach / 8, 2.0F);
  cv::Mat1f squares =
      flat_image({static_cast<int>(cv::alignSize(area.width, lanes)), area.height}, CV_32FC1, reach * reach);
  const cv::Point2f origin = area.tl();
  for (const Curve& curve : curves) {
    cv::Point2f from = curve.front();
    for (const cv::Point2f& to : curve) {
      if (&to != &curve.back() && (to - from).dot(to - from) < spacing * spacing) continue;
      keep_nearest(from - origin, to - origin, reach, squares);
      from = to;
    }
  }
  for (int y = 0; y < area.height; ++y)
    to_coverage(squares[y], area.width, reach, coverage[area.y + y] + area.x);
  return coverage;
}

}  // namespace stimforge
