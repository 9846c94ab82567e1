#include "stimforge/spectral/texture/extend.hpp"

#include <cmath>
#include <cstdlib>
#include <numbers>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/pull_push.hpp"

namespace stimforge {
namespace {

/// Of a grid of shifts, the one that brings known pixels onto the most unknown ones. The grid moves in each
/// round, or copies of a small region would only ever land on each other.
cv::Rect best_shift(const cv::Mat& tiled_known, const cv::Mat& unknown, int round) {
  constexpr int steps = 7;
  const double across = std::fmod(round * std::numbers::phi, 1);
  const double down = std::fmod(round * std::numbers::sqrt2, 1);
  cv::Rect best;
  int most = 0;
  for (int step = 0; step < steps * steps; ++step) {
    const auto [row, column] = std::div(step, steps);
    const cv::Rect window(
        {cvFloor(unknown.cols * (column + across) / steps), cvFloor(unknown.rows * (row + down) / steps)},
        unknown.size());
    const int covered = cv::countNonZero(tiled_known(window) & unknown);
    if (covered > most) best = window;
    most = std::max(most, covered);
  }
  return best;
}

}  // namespace

cv::Mat extend_texture(const cv::Mat& image, const cv::Mat& known) {
  cv::Mat filled = known != 0;
  if (cv::countNonZero(filled) == 0) fail("no pixel lies wholly in the region to take the texture from");
  const cv::Mat base = continue_smoothly(image, known, {.finest_side = 24});
  cv::Mat detail = only_where(image - base, known);
  for (int round = 0; cv::countNonZero(filled) < filled.size().area(); ++round) {
    const cv::Mat unknown = ~filled;
    const cv::Mat tiled = cv::repeat(filled, 2, 2);
    const cv::Rect shift = best_shift(tiled, unknown, round);
    if (shift.empty()) continue;
    cv::repeat(detail, 2, 2)(shift).copyTo(detail, unknown);
    filled |= tiled(shift);
  }

  cv::Mat extended = cv::min(cv::max(cv::Mat(base + detail).reshape(1), 0), 255);
  extended = extended.reshape(image.channels());
  image.copyTo(extended, known);
  return extended;
}

}  // namespace stimforge
