#include "stimforge/manipulations/art/support/painter.hpp"

#include <array>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/gaussian.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/art/support/color.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/halve.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {
namespace {

struct Brush {
  /// In working pixels.
  float radius;
  /// It is used where the canvas is further than this from the photo, in RGB levels. The object, the centre
  /// of interest, is held closer than its setting.
  float object_tolerance;
  float setting_tolerance;
};

constexpr float always = -1;
constexpr float never = 1e9F;
constexpr std::array<Brush, 3> broad_brushes = {{{16, always, always}, {9, 8, 20}, {5.2F, 21, 38}}};
constexpr std::array<Brush, 2> fine_brushes = {{{3, 40, 80}, {1.7F, 70, never}}};
/// A stroke ends where the photo's colour is this far from its own.
constexpr float color_reach = 38;

/// The photo as a brush can render it: blurred, and for a broad brush, at a lower resolution.
class Target {
 public:
  Target(const std::array<cv::Mat3f, 3>& pyramid, float radius)
      : level_(radius > 8   ? 2
               : radius > 4 ? 1
                            : 0),
        colors_(gaussian_blur(pyramid[level_], 0.45 * radius / (1 << level_))) {}

  [[nodiscard]] cv::Vec3f at(cv::Point2f point) const {
    const cv::Point2f half(0.5F, 0.5F);
    return nearest(colors_, (point + half) * (1.0F / (1 << level_)) - half);
  }
  [[nodiscard]] bool is_like(cv::Point2f point, const cv::Vec3f& color) const {
    const cv::Vec3f difference = at(point) - color;
    return difference.dot(difference) < color_reach * color_reach;
  }
  [[nodiscard]] cv::Mat2f edges(float gain) const {
    return edge_tensor(with_channels(colors_, 1) * (gain / (255 << level_)));
  }

 private:
  int level_;
  cv::Mat3f colors_;
};

class Painter {
 public:
  Painter(const Composition::Part& part, const Manner& manner, Random random, Easel& easel)
      : subject_(part.subject), is_object_(part.is_object), manner_(manner), random_(random), easel_(easel) {
    pyramid_[0] = subject_.colors;
    pyramid_[1] = halved(pyramid_[0]);
    pyramid_[2] = halved(pyramid_[1]);
  }

  std::vector<BrushStroke> paint() {
    for (const Brush& brush : broad_brushes) paint_with(brush);
    paint_rim();
    for (const Brush& brush : fine_brushes) paint_with(brush);
    return std::move(strokes_);
  }

 private:
  void paint_with(const Brush& brush) {
    const float tolerance = is_object_ ? brush.object_tolerance : brush.setting_tolerance;
    if (tolerance == never) return;
    const float radius = brush.radius;
    const Target target(pyramid_, radius);
    const FormFlow flow(form_tensor(subject_, target.edges(std::sqrt(1 + radius / 4)), 1.2 * radius));

    std::vector<cv::Point> starts = worst_points(target, radius, tolerance);
    random_.shuffle(starts);
    for (const cv::Point start : starts) {
      if (error_at(target, start) <= tolerance) continue;
      const cv::Vec3f color = target.at(start);
      Arc arc = follow(
          flow, start, (5 + 2.2F * radius) * random_.uniform(0.6, 1.2), 6,
          [&](cv::Point2f point) { return has_room(point, 1.2F * radius) && target.is_like(point, color); });
      arc.axis =
          unit(arc.axis + perpendicular(arc.axis) * (random_.uniform(-1, 1) * (is_object_ ? 0.06 : 0.2)));
      lay(arc, radius * random_.uniform(0.8, 1.1), color);
    }
  }

  /// Long strokes just inside the outline. Left to the fine brushes, it would be a row of dabs.
  void paint_rim() {
    if (subject_.outline.empty()) return;
    constexpr float widest = 3.2F;
    const Target target(pyramid_, 2);
    for (const Curve& loop : subject_.outline) {
      const int count = static_cast<int>(loop.size());
      for (int i = 0; i < count;) {
        const float radius =
            std::clamp(nearest(subject_.depth, loop[i] + inward_at(loop, i) * widest), 1.2F, widest);
        const auto inside = [&](int index) {
          index = within(index, count, Ends::closed);
          return loop[index] + inward_at(loop, index) * (radius - 1);
        };
        const cv::Vec3f color = target.at(inside(i));
        const auto goes_on = [&](int index) {
          return target.is_like(inside(index), color) &&
                 direction_at(loop, index, 1).dot(direction_at(loop, i, 1)) > 0.9F;
        };
        const int longest = 5 + static_cast<int>(random_.below(6));
        int reach = 1;
        while (reach < longest && goes_on(i - reach - 1) && goes_on(i + reach + 1)) ++reach;
        const Arc arc =
            Arc::through(inside(i - reach), inside(i), inside(i + reach), direction_at(loop, i, 1));
        lay(arc, radius, color);
        accent(arc, -inward_at(loop, i), radius, color);
        i += reach + 1;
      }
    }
  }

  /// A thin, darker stroke outside a stroke of the rim, the stronger the more the edge is lost there.
  void accent(Arc arc, cv::Point2f outward, float rim_radius, const cv::Vec3f& rim_color) {
    const cv::Point2f beyond = arc.middle + outward * (rim_radius + 5);
    if (!holds(subject_.shape, beyond)) return;
    const float strength =
        manner_.emphasis * ramp(cv::norm(rim_color - easel_.color_at(pixel_at(beyond))), 70, 25);
    if (strength < 0.3F) return;
    arc.middle += outward * (rim_radius + 0.3F);
    lay(arc, 1.3F, rim_color * (1 - 0.45F * strength));
  }

  [[nodiscard]] float error_at(const Target& target, cv::Point pixel) const {
    const cv::Vec3f difference = target.at(pixel) - easel_.color_at(pixel);
    const float bareness = is_object_ ? 1 - easel_.object_cover()(pixel) : 0;
    return std::sqrt(difference.dot(difference)) + 200 * bareness;
  }

  /// A brush keeps inside the object. The setting is painted first, so may run under it.
  [[nodiscard]] bool has_room(cv::Point2f point, float radius) const {
    return !is_object_ || nearest(subject_.depth, point) > std::max(0.9F * radius - 1, 0.0F);
  }

  /// The worst of a few points in each cell of a grid, if the cell as a whole is wrong.
  std::vector<cv::Point> worst_points(const Target& target, float radius, float tolerance) {
    constexpr int probes = 4;
    const int cell = cvRound(1.3F * radius);
    const cv::Size size = subject_.shape.size();
    std::vector<cv::Point> points;
    for (int top = 0; top < size.height; top += cell) {
      for (int left = 0; left < size.width; left += cell) {
        if (tolerance != always && nearest(subject_.shape, cv::Point(left + cell / 2, top + cell / 2)) == 0)
          continue;
        float total = 0;
        std::pair<float, cv::Point> worst(-1, {});
        std::uint64_t bits = random_.bits();
        for (int probe = 0; probe < probes; ++probe, bits >>= 16) {
          const cv::Point pixel(std::min<int>(left + (bits & 255) * cell / 256, size.width - 1),
                                std::min<int>(top + (bits >> 8 & 255) * cell / 256, size.height - 1));
          if (!has_room(pixel, radius)) continue;
          const float error = error_at(target, pixel);
          total += error;
          if (error > worst.first) worst = {error, pixel};
        }
        if (worst.first >= 0 && total > probes * tolerance) points.push_back(worst.second);
      }
    }
    return points;
  }

  void lay(Arc arc, float radius, const cv::Vec3f& color) {
    if (random_.below(2) == 0) arc = {arc.middle, -arc.axis, arc.half_length, -arc.sag};
    strokes_.push_back(
        {arc,
         radius,
         color + color_variation(color, random_) * (manner_.jitter * (is_object_ ? 1.35F : 1.1F)),
         (color * 0.02F + cv::Vec3f::all(1.5F) + color_variation(color, random_) * 0.45F) * manner_.jitter,
         {static_cast<float>(random_.uniform()), static_cast<float>(random_.uniform())},
         is_object_});
    easel_.paint(strokes_.back());
  }

  const Subject& subject_;
  bool is_object_;
  Manner manner_;
  Random random_;
  Easel& easel_;
  std::array<cv::Mat3f, 3> pyramid_;
  std::vector<BrushStroke> strokes_;
};

}  // namespace

std::vector<BrushStroke> paint_part(const Composition::Part& part, const Manner& manner, const Random& random,
                                    Easel& easel) {
  return Painter(part, manner, random, easel).paint();
}

}  // namespace stimforge::art
