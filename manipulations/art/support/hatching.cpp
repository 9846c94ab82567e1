#include "stimforge/manipulations/art/support/hatching.hpp"

#include <array>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/art/support/arc.hpp"

namespace stimforge::art {
namespace {

struct Layer {
  /// From the form's direction, in radians.
  float turn;
  float spacing;
  /// The pencil touches the paper at the first darkness, and presses fully at the second.
  float from;
  float to;
};

constexpr std::array<Layer, 3> layers = {
    {{0, 4.4F, 0.03F, 0.5F}, {0.8F, 4.4F, 0.34F, 0.8F}, {-0.5F, 3.4F, 0.62F, 1}}};
constexpr float stroke_reach = 28;

STIMFORGE_VECTORISED void draw_stroke(const Arc arc, float width, float pressure, cv::Mat1f& strokes) {
  const float reach = width / 2 + 0.5F;
  const cv::Range rows = arc.rows(reach, strokes.rows);
  for (int y = rows.start; y < rows.end; ++y) {
    const cv::Range columns = arc.columns(y, reach, strokes.cols);
    float* row = strokes[y];
    for (int x = columns.start; x < columns.end; ++x) {
      const auto [along, across] = arc.place_of(x, y);
      // The pencil lands quickly and lifts slowly.
      const float contact = saturate(std::min(6 * (1 + along), 2.5F * (1 - along)));
      row[x] = std::max(row[x], pressure * contact * saturate(reach - std::abs(across)));
    }
  }
}

/// Evenly spaced strokes, each ending where it nears another (after Jobard and Lefer 1997).
cv::Mat1f draw_layer(const Layer& layer, const FormFlow& flow, const cv::Mat1b& wanted, const Sheet& sheet,
                     Random random) {
  cv::Mat1f strokes(sheet.canvas_size(), 0.0F);
  // 0 where a stroke may start, 1 where one may only pass, 2 where neither.
  cv::Mat1b crowding(wanted.size(), 0);
  const auto crowd = [&](cv::Point2f point, uchar level) {
    if (holds(crowding, point)) crowding(pixel_at(point)) = std::max(crowding(pixel_at(point)), level);
  };
  for (int y = 0; y < wanted.rows; y += 2) {
    for (int x = 0; x < wanted.cols; ++x) {
      if (wanted(y, x) == 0 || crowding(y, x) != 0) continue;
      Arc arc =
          follow(flow, cv::Point2f(x, y), stroke_reach * random.uniform(0.6, 1.4), 8, [&](cv::Point2f point) {
            return holds(wanted, point) && nearest(wanted, point) != 0 && nearest(crowding, point) < 2;
          });
      if (arc.half_length < 3) continue;
      const cv::Point2f side = perpendicular(arc.axis);
      const int steps = cvCeil(arc.half_length * 1.2F);
      const int spread = cvRound(layer.spacing * 1.2F) - 1;
      for (int step = -steps; step <= steps; ++step) {
        const cv::Point2f point = arc.point(static_cast<float>(step) / steps);
        for (int across = -spread; across <= spread; ++across) {
          crowd(point + side * (across / 1.2F), 2 * std::abs(across) <= spread ? 2 : 1);
        }
      }
      arc.half_length += 5;
      arc.axis = unit(arc.axis + side * random.uniform(-0.04, 0.04));
      const float width = random.uniform(1.2, 1.9);
      draw_stroke(arc.on_canvas(sheet), width * sheet.scale(), random.uniform(0.6, 1), strokes);
    }
  }
  return strokes;
}

STIMFORGE_VECTORISED void press(const float* strokes, const float* darkness, int count, float from, float to,
                                float* __restrict graphite) {
  for (int i = 0; i < count; ++i) {
    graphite[i] += (1 - graphite[i]) * 0.85F * strokes[i] * ramp(darkness[i], 255 * from, 255 * to);
  }
}

}  // namespace

cv::Mat1f hatch(const Subject& subject, const cv::Mat1f& darkness, const cv::Mat2f& tensor,
                const Sheet& sheet, const Random& random) {
  const cv::Mat2f form = form_tensor(subject, tensor, 12);
  const cv::Mat1f broad_darkness = blurred(darkness, 3);
  const cv::Mat1f fine_darkness = sheet.to_canvas(darkness * 255);
  // A light rubbing under the strokes holds what is finer than their spacing.
  cv::Mat1f graphite = fine_darkness.mul(fine_darkness, 0.42 / (255 * 255));
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = layers[i];
    const float cosine = std::cos(2 * layer.turn);
    const float sine = std::sin(2 * layer.turn);
    cv::Mat2f turned;
    cv::transform(form, turned, cv::Matx22f(cosine, -sine, sine, cosine));
    const cv::Mat1b wanted = subject.shape & (broad_darkness > 0.7 * layer.from);
    const cv::Mat1f strokes = draw_layer(layer, FormFlow(turned), wanted, sheet, random.stream(i));
    press(strokes[0], fine_darkness[0], static_cast<int>(strokes.total()), layer.from, layer.to, graphite[0]);
  }
  return graphite;
}

}  // namespace stimforge::art
