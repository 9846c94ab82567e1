#include "stimforge/manipulations/art/support/hatching.hpp"

#include <array>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/gaussian.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/art/support/arc.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"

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
  const ArcSpans spans(arc, reach, strokes.size());
  for (int y = spans.rows().start; y < spans.rows().end; ++y) {
    const cv::Range columns = spans.columns(y);
    float* row = strokes[y];
    for (int x = columns.start; x < columns.end; ++x) {
      const auto [along, across] = arc.place_of(x, y);
      // The pencil lands quickly and lifts slowly.
      const float contact = saturate(std::min(6 * (1 + along), 2.5F * (1 - along)));
      row[x] = std::max(row[x], pressure * contact * saturate(reach - std::abs(across)));
    }
  }
}

/// Lowers `clearance` beside a stroke to the distance from it.
STIMFORGE_VECTORISED void crowd(const Arc arc, float reach, cv::Mat1f& clearance) {
  const ArcSpans spans(arc, reach, clearance.size());
  for (int y = spans.rows().start; y < spans.rows().end; ++y) {
    const cv::Range columns = spans.columns(y);
    float* row = clearance[y];
    for (int x = columns.start; x < columns.end; ++x) {
      const auto [along, across] = arc.place_of(x, y);
      row[x] = std::min(row[x], std::abs(along) <= 1 ? std::abs(across) : reach);
    }
  }
}

/// Evenly spaced strokes, each ending where it nears another (after Jobard and Lefer 1997). They go where
/// `clearance` is `layer.spacing`, and stop where it is 0.
void draw_layer(const Layer& layer, const FormFlow& flow, const Sheet& sheet, Random random,
                cv::Mat1f& clearance, cv::Mat1f& strokes) {
  const auto has_room = [&](cv::Point2f point) {
    return holds(clearance, point) && clearance(pixel_at(point)) > 0.5F * layer.spacing;
  };
  for (int y = 0; y < clearance.rows; y += 2) {
    const float* row = clearance[y];
    for (int x = 0; x < clearance.cols; ++x) {
      if (row[x] < layer.spacing - 0.8F) continue;
      Arc arc = follow(flow, cv::Point2f(x, y), stroke_reach * random.uniform(0.6, 1.4), 7, has_room);
      // Where one start failed, the next pixel would too.
      x += 2;
      if (arc.half_length < 3) continue;
      crowd(arc, layer.spacing, clearance);
      arc.half_length += 5;
      arc.axis = unit(arc.axis + perpendicular(arc.axis) * random.uniform(-0.04, 0.04));
      const float width = random.uniform(1.2, 1.9);
      draw_stroke(arc.on_canvas(sheet), width * sheet.scale(), random.uniform(0.6, 1), strokes);
    }
  }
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
  const cv::Mat1f broad_darkness = gaussian_blur(darkness, 3);
  const cv::Mat1f fine_darkness = sheet.to_canvas(darkness * 255);
  // A light rubbing under the strokes holds what is finer than their spacing.
  cv::Mat1f graphite = fine_darkness.mul(fine_darkness, 0.42 / (255 * 255));
  cv::Mat1f clearance;
  cv::Mat1f strokes(sheet.canvas_size());
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = layers[i];
    const float cosine = std::cos(2 * layer.turn);
    const float sine = std::sin(2 * layer.turn);
    cv::Mat2f turned;
    cv::transform(form, turned, cv::Matx22f(cosine, -sine, sine, cosine));
    const cv::Mat1b wanted = subject.shape & (broad_darkness > 0.7 * layer.from);
    wanted.convertTo(clearance, CV_32F, layer.spacing / 255);
    strokes = 0;
    draw_layer(layer, FormFlow(turned), sheet, random.stream(i), clearance, strokes);
    press(strokes[0], fine_darkness[0], pixel_count(strokes), layer.from, layer.to, graphite[0]);
  }
  return graphite;
}

}  // namespace stimforge::art
