#pragma once

#include <algorithm>
#include <cmath>

#include "stimforge/manipulations/art/support/form.hpp"
#include "stimforge/manipulations/art/support/sheet.hpp"
#include "stimforge/manipulations/art/support/vectors.hpp"

namespace stimforge::art {

/// One sweep of a hand: a parabola. A pixel's place along and across it has a closed form, so it draws fast.
struct Arc {
  /// Halfway along the curve.
  cv::Point2f middle;
  cv::Point2f axis;
  float half_length = 0;
  /// How far both ends lie from the axis, towards its perpendicular.
  float sag = 0;

  /// From one end through a point between to the other, but never bent into a hook.
  static Arc through(cv::Point2f from, cv::Point2f between, cv::Point2f to, cv::Point2f fallback_axis);

  [[nodiscard]] Arc on_canvas(const Sheet& sheet) const {
    return {sheet.on_canvas(middle), axis, half_length * sheet.scale(), sag * sheet.scale()};
  }

  /// `along` runs from -1 to 1.
  [[nodiscard]] cv::Point2f point(float along) const {
    return middle + axis * (along * half_length) + perpendicular(axis) * (sag * along * along);
  }

  struct Place {
    /// From -1 to 1 between the ends.
    float along;
    /// In pixels.
    float across;
  };
  [[nodiscard, gnu::always_inline]] Place place_of(float x, float y) const {
    const float along = ((x - middle.x) * axis.x + (y - middle.y) * axis.y) * (1 / half_length);
    return {along, (y - middle.y) * axis.x - (x - middle.x) * axis.y - sag * along * along};
  }
};

/// The pixels of an image that may lie between an arc's ends and within `reach` across it, row by row.
class ArcSpans {
 public:
  ArcSpans(const Arc& arc, float reach, cv::Size size);

  [[nodiscard]] cv::Range rows() const { return rows_; }
  /// They come in whole vectors, so some lie outside and must come out unchanged.
  [[nodiscard, gnu::always_inline]] cv::Range columns(int row) const {
    constexpr int vector_width = 8;
    const float along = along_.centre + along_.shift * row;
    const float across = across_.centre + across_.shift * row;
    const float low = std::max(along - along_.half_width, across - across_.half_width);
    const float high = std::min(along + along_.half_width, across + across_.half_width);
    const auto start = static_cast<int>(std::min<float>(std::max(low + 1, 0.0F), columns_));
    const auto end = static_cast<int>(std::min<float>(std::max<float>(high + 1, start), columns_));
    const int width = std::min((end - start + vector_width - 1) / vector_width * vector_width, columns_);
    return {std::min(start, columns_ - width), std::min(start + width, columns_)};
  }

 private:
  /// Where the rows cross a straight band: around `centre` in row 0, and `shift` further in each next one.
  struct Band {
    float centre;
    float shift;
    float half_width;

    Band(cv::Point2f middle, cv::Point2f normal, float reach);
  };

  Band along_;
  Band across_;
  cv::Range rows_;
  int columns_;
};

/// The arc that follows `flow` from `start`, up to `reach` each way, for as long as `may_pass(point)`.
template <typename Test>
Arc follow(const FormFlow& flow, cv::Point2f start, float reach, int steps, const Test& may_pass) {
  const cv::Point2f first = flow.at(start);
  const auto end_of = [&](cv::Point2f heading) {
    const cv::Point2f outset = heading;
    cv::Point2f point = start;
    for (int step = 0; step < steps; ++step) {
      heading = flow.at(point + heading * (reach / steps / 2), heading);
      const cv::Point2f next = point + heading * (reach / steps);
      if (heading.dot(outset) < 0.7F || !may_pass(next)) break;
      point = next;
    }
    return point;
  };
  return Arc::through(end_of(-first), start, end_of(first), first);
}

}  // namespace stimforge::art
