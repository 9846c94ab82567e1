#include "stimforge/manipulations/art/support/linework.hpp"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/gaussian.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/quantile.hpp"
#include "stimforge/manipulations/art/support/ridges.hpp"
#include "stimforge/manipulations/art/support/spots.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {
namespace {

/// Silences what would double the outline. Lines that run into it stay.
void clear_beside_outline(const Subject& subject, const Flow& flow, cv::Mat1f& relief) {
  constexpr float margin = 9;
  for (int y = 0; y < relief.rows; ++y) {
    for (int x = 0; x < relief.cols; ++x) {
      const float depth = subject.depth(y, x);
      if (depth == 0) relief(y, x) = 0;
      if (depth == 0 || depth >= margin || relief(y, x) <= 0) continue;
      const cv::Point2f point(x, y);
      const cv::Point2f step = flow.at(point) * 2;
      const float climb =
          std::abs(sample(subject.depth, point + step) - sample(subject.depth, point - step)) / 4;
      relief(y, x) *= std::max(ramp(depth, margin - 4, margin), ramp(climb, 0.25F, 0.55F));
    }
  }
}

PenLine tapered(const Ridge& ridge, float width, float usual_height) {
  PenLine line{ridge.points, smoothed(ridge.heights, 3, Ends::open)};
  const int count = static_cast<int>(line.points.size());
  const float taper = std::min(0.5F * count, 8.0F);
  for (int i = 0; i < count; ++i) {
    const float weight = std::clamp(0.3F + 0.7F * line.widths[i] / usual_height, 0.55F, 1.35F);
    line.widths[i] = width * weight * std::sqrt(saturate((std::min(i, count - 1 - i) + 0.5F) / taper));
  }
  return line;
}

}  // namespace

cv::Mat1f exposed_tone(const Subject& subject) {
  // The pedestal keeps the curve from raising the noise in black.
  cv::Mat1f tone;
  with_channels(subject.colors, 1).convertTo(tone, CV_32F, 0.97 / 255, 0.03);
  const double median = std::clamp(quantile(tone, subject.shape, 0.5), 0.03F, 0.97F);
  cv::pow(tone, std::clamp(std::log(0.55) / std::log(median), 0.4, 1.0), tone);
  const float darkest = quantile(tone, subject.shape, 0.02);
  const float lightest = quantile(tone, subject.shape, 0.98);
  const float range = std::max(lightest - darkest, 0.4F);
  tone.convertTo(tone, CV_32F, 1 / range, 1 - lightest / range);
  return tone;
}

Flow line_flow(const cv::Mat1f& tone) { return Flow(gaussian_blur(edge_tensor(tone), 3)); }

std::vector<PenLine> inner_lines(const Subject& subject, const cv::Mat1f& tone, const Flow& flow, float width,
                                 float detail) {
  if (detail == 0) return {};
  const cv::Mat1f centre = gaussian_blur(tone, 1.2);
  cv::Mat1f relief = flow.combed(flow.beside(centre, 3.2F) - centre, 4.5F);
  clear_beside_outline(subject, flow, relief);

  // Fur and foliage raise the bar, and smooth things lower it.
  const float busyness = quantile(cv::abs(relief), subject.shape, 0.6);
  const float high = std::clamp(0.02F + 1.1F * busyness, 0.02F, 0.06F) / detail;
  const cv::Mat1f broad = gaussian_blur(tone, 3);
  std::vector<PenLine> lines = dark_spots(subject, centre, std::max(0.07F, 2.2F * high));
  for (Ridge& ridge : trace_ridges(relief, flow, 0.3F * high, high)) {
    // A line between a light and a dark area bounds a form, and counts for more than a hair or a wrinkle.
    for (std::size_t i = 0; i < ridge.points.size(); ++i) {
      const cv::Point2f side = perpendicular(flow.at(ridge.points[i])) * 6;
      ridge.heights[i] +=
          0.3F * std::abs(nearest(broad, ridge.points[i] + side) - nearest(broad, ridge.points[i] - side));
    }
    // A short line must be strong, and a faint one long.
    const float strength = ridge.mean_height() / high;
    if (ridge.length() * strength * std::sqrt(strength) < 62 || ridge.length() < 6) continue;
    lines.push_back(tapered(ridge, width, 3 * high));
  }
  return lines;
}

std::vector<PenLine> contour_lines(const Subject& subject, float width) {
  std::vector<PenLine> lines;
  for (const Curve& loop : subject.outline) {
    std::vector<float> widths;
    for (int i = 0; i < std::ssize(loop); ++i) {
      const cv::Point2f inward = inward_at(loop, i);
      float room = 0;
      for (const float step : {2, 4, 7, 10})
        room = std::max(room, nearest(subject.depth, loop[i] + inward * step));
      widths.push_back(width * (1 + 0.18F * inward.dot(towards_light)) * (0.55F + 0.45F * ramp(room, 2, 10)));
    }
    PenLine& line = lines.emplace_back(PenLine{loop, smoothed(widths, 5, Ends::closed)});
    // Most of the line lies outside, so that it does not eat thin parts.
    for (int i = 0; i < std::ssize(loop); ++i)
      line.points[i] -= inward_at(loop, i) * (0.12F * line.widths[i]);
    line.points.push_back(line.points.front());
    line.widths.push_back(line.widths.front());
  }
  return lines;
}

cv::Mat1f dark_marks(const Subject& subject, const cv::Mat1f& tone, const Flow& flow, const Sheet& sheet) {
  const cv::Mat1f centre = flow.combed(gaussian_blur(tone, 0.9), 3);
  const cv::Mat1f surround = gaussian_blur(tone, 8);
  // Positive inside a mark, which is both dark and darker than its surround.
  const cv::Mat1f contrast = surround - centre;
  cv::Mat1f markedness = cv::min(cv::Mat1f(contrast - 0.07), cv::Mat1f(0.45 - centre));

  cv::Mat1i labels;
  const int count = cv::connectedComponents((markedness > 0) & subject.shape, labels);
  struct Mark {
    float area = 0;
    float contrast = 0;
    float depth = 0;
  };
  std::vector<Mark> marks(count);
  for (int i = 0, end = pixel_count(labels); i < end; ++i) {
    Mark& mark = marks[labels(i)];
    mark = {mark.area + 1, mark.contrast + contrast(i), std::max(mark.depth, subject.depth(i))};
  }
  cv::Mat1b kept(labels.size());
  std::ranges::transform(labels, kept.begin(), [&](int label) {
    const Mark& mark = marks[label];
    return label != 0 && mark.area >= 10 && mark.contrast > 0.19F * mark.area && mark.depth > 5 ? 255 : 0;
  });
  cv::dilate(kept, kept, {});
  markedness.setTo(-0.1, ~(kept & subject.shape));

  // Thresholding after enlargement keeps the edges sharp on any canvas.
  cv::Mat1f ink = sheet.to_canvas(gaussian_blur(markedness, 0.7) * 255 + 128);
  const float gain = sheet.scale() / 18;
  std::for_each(ink[0], ink[0] + ink.total(),
                [&](float& level) { level = saturate((level - 128) * gain + 0.5F); });
  return ink;
}

}  // namespace stimforge::art
