#include "stimforge/manipulations/art/support/courses.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/gaussian.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/art/support/distance.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/linework.hpp"
#include "stimforge/manipulations/art/support/ridges.hpp"
#include "stimforge/manipulations/art/support/spots.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {
namespace {

/// 255 where a tessera may lie: the part's shape, less its strong edges.
cv::Mat1b open_ground(const Composition::Part& part, float size) {
  const Subject& subject = part.subject;
  const cv::Mat1f tone =
      part.is_object ? exposed_tone(subject) : cv::Mat1f(with_channels(subject.colors, 1) / 255);
  const double sigma = part.is_object ? 1 : 2.9;
  const cv::Mat1f smooth_tone = gaussian_blur(tone, sigma);
  const cv::Mat2f tensor = edge_tensor(smooth_tone);
  cv::Mat1f contrast(tone.size());
  for (int i = 0, end = pixel_count(tone); i < end; ++i) {
    // The height of the step that would give this gradient.
    const float step = 2.5F * sigma * std::sqrt(length_of(tensor[0][i]));
    contrast[0][i] = subject.depth[0][i] > 0.45F * size ? step : 0;
  }
  cv::Mat1b open = subject.shape.clone();
  const float high = part.is_object ? 0.14F : 0.09F;
  for (const Ridge& edge : trace_ridges(contrast, Flow(gaussian_blur(tensor, 2 * sigma)), high / 2, high)) {
    const float weight = edge.length() * std::min(edge.mean_height() / high, 2.0F);
    if (weight < (part.is_object ? 3.5F : 8) * size) continue;
    cv::polylines(open, std::vector<cv::Point>(edge.points.begin(), edge.points.end()), false, 0, 1,
                  cv::LINE_4);
  }
  if (!part.is_object) return open;
  // An eye gets a tessera of its own.
  for (const PenLine& spot : dark_spots(subject, smooth_tone, 0.16F)) {
    cv::circle(open, pixel_at(spot.points[1]), std::max(cvRound(spot.widths[1] / 2) + 1, 3), 0, 1,
               cv::LINE_4);
  }
  return open;
}

/// With no edge at all, the courses run level.
cv::Mat1f distance_to_edges(const cv::Mat1b& open) {
  if (cv::countNonZero(open) < pixel_count(open)) return distance_to_zero(open);
  cv::Mat1f distance(open.size());
  for (int y = 0; y < open.rows; ++y) distance.row(y) = y + 0.5;
  return distance;
}

class Mason {
 public:
  Mason(const Composition::Part& part, float size, Random random)
      : is_object_(part.is_object),
        size_(size),
        random_(random),
        open_(open_ground(part, size)),
        distance_(distance_to_edges(open_)),
        flow_(gaussian_blur(edge_tensor(gaussian_blur(distance_, 1)), 0.25 * size)),
        free_(open_.clone()) {}

  std::vector<Tessera> lay() {
    // Courses nearest an edge come first. Bands too narrow for a whole tessera get a course down their
    // middle.
    std::vector<std::vector<cv::Point>> starts(1);
    for (int y = 0; y < open_.rows; ++y) {
      for (int x = 0; x < open_.cols; ++x) {
        const float distance = distance_(y, x);
        const auto course = static_cast<std::size_t>(distance / size_);
        if (course >= starts.size()) starts.resize(course + 1);
        if (std::abs(distance - (course + 0.5F) * size_) < 0.5F ||
            (distance > 0 && distance < size_ / 2 && is_crest({x, y}))) {
          starts[course].emplace_back(x, y);
        }
      }
    }
    for (std::size_t course = 0; course < starts.size(); ++course) {
      for (const cv::Point start : starts[course]) {
        if (free_(start) != 0) lay_course(start, (course + 0.5F) * size_);
      }
    }
    fill_gaps();
    return std::move(tesserae_);
  }

 private:
  [[nodiscard]] bool is_crest(cv::Point pixel) const {
    const cv::Point2f point = pixel;
    const cv::Point2f side = perpendicular(flow_.at(point)) * 1.4F;
    return distance_(pixel) >= std::max(nearest(distance_, point + side), nearest(distance_, point - side));
  }

  /// How far one can go from `point` before `ground` is zero, up to `most`.
  static float room(const cv::Mat1b& ground, cv::Point2f point, cv::Point2f direction, float most) {
    for (int step = 1; step * 0.7F < most; ++step) {
      if (nearest(ground, point + direction * (step * 0.7F)) == 0) return step * 0.7F;
    }
    return most;
  }

  /// Moves across the course to `level`, or to the middle of a band that has room for one or two courses
  /// only.
  [[nodiscard]] cv::Point2f onto_course(cv::Point2f point, float level) const {
    const cv::Point2f side = perpendicular(flow_.at(point));
    if (level < size_) {
      const float left = room(open_, point, side, 1.4F * size_);
      const float right = room(open_, point, -side, 1.4F * size_);
      if (left + right < 1.35F * size_) return point + side * ((left - right) / 2);
    }
    const float slope = (sample(distance_, point + side) - sample(distance_, point - side)) / 2;
    return point + side * (slope * std::clamp(level - sample(distance_, point), -size_ / 3, size_ / 3));
  }

  void lay_course(cv::Point2f start, float level) {
    start = onto_course(start, level);
    const cv::Point2f first_heading = flow_.at(start);
    if (!lay_one(start, first_heading, size_ / 2)) return;
    for (cv::Point2f heading : {first_heading, -first_heading}) {
      cv::Point2f point = start;
      float behind = size_ / 2;
      for (;;) {
        const float half_length = size_ * random_.uniform(0.42, 0.66);
        const float step = behind + half_length;
        point += flow_.at(point + heading * (step / 2), heading) * step;
        if (!holds(open_, point) || nearest(open_, point) == 0) break;
        point = onto_course(point, level);
        heading = flow_.at(point, heading);
        if (level > size_ && std::abs(nearest(distance_, point) - level) > 0.3F * size_) break;
        if (!lay_one(point, heading, half_length)) break;
        behind = half_length;
      }
    }
  }

  void fill_gaps() {
    for (const float least_room : {0.2F * size_, 0.0F}) {
      const cv::Mat1f gap = distance_to_zero(free_);
      for (int y = 0; y < gap.rows; ++y) {
        for (int x = 0; x < gap.cols; ++x) {
          if (gap(y, x) > least_room && free_(y, x) != 0)
            lay_one(cv::Point2f(x, y), flow_.at(cv::Point2f(x, y)), size_ / 2);
        }
      }
    }
  }

  bool lay_one(cv::Point2f centre, cv::Point2f heading, float half_length) {
    if (!holds(free_, centre) || nearest(free_, centre) == 0) return false;
    Tessera tessera{centre, {}, {}, is_object_};
    cv::Point2f outward = unit(heading + perpendicular(heading) * random_.uniform(-0.05, 0.05));
    for (int side = 0; side < 4; ++side, outward = perpendicular(outward)) {
      const float wanted = side % 2 == 0 ? half_length : size_ / 2;
      const float to_edge = room(open_, centre, outward, wanted + tessera_growth) + 0.2F;
      // Where an edge is near, the tessera goes right up to it.
      tessera.sides[side] = {outward, to_edge < wanted + tessera_growth ? to_edge : wanted};
      tessera.cuts.push_back({outward, std::min(to_edge, wanted + tessera_growth)});
    }
    claim(tessera);
    tesserae_.push_back(std::move(tessera));
    return true;
  }

  /// No centre may lie on a tessera, nor so near it that only a sliver would fit, unless an edge is between.
  void claim(const Tessera& tessera) {
    std::array<float, 4> limits{};
    for (int side = 0; side < 4; ++side) {
      limits[side] = std::min(tessera.sides[side].distance + 0.2F * size_, tessera.cuts[side].distance);
    }
    const cv::Point2f axis = tessera.sides[0].outward;
    const cv::Rect area = tessera.pixels(0.2F * size_, 1, free_.size());
    for (int y = area.y; y < area.br().y; ++y) {
      uchar* row = free_[y];
      for (int x = area.x; x < area.x + area.width; ++x) {
        const cv::Point2f offset = cv::Point2f(x, y) - tessera.centre;
        const float along = offset.dot(axis);
        const float across = offset.dot(perpendicular(axis));
        if (along < limits[0] && across < limits[1] && -along < limits[2] && -across < limits[3]) row[x] = 0;
      }
    }
  }

  bool is_object_;
  float size_;
  Random random_;
  cv::Mat1b open_;
  cv::Mat1f distance_;
  Flow flow_;
  /// 255 where a tessera's centre may still go.
  cv::Mat1b free_;
  std::vector<Tessera> tesserae_;
};

}  // namespace

std::vector<Tessera> lay_courses(const Composition::Part& part, float size, Random random) {
  return Mason(part, size, random).lay();
}

}  // namespace stimforge::art
