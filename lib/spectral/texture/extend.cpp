#include "stimforge/spectral/texture/extend.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"

namespace stimforge {
namespace {

/// The local mean of the known pixels, no finer than in an image whose shorter side is `finest_side`, and
/// drawing on wider ones where they are scarce.
cv::Mat smooth_continuation(const cv::Mat& sums, const cv::Mat& weights, int finest_side) {
  if (sums.total() == 1) return sums / weights;
  cv::Mat coarse_sums;
  cv::Mat coarse_weights;
  cv::pyrDown(sums, coarse_sums);
  cv::pyrDown(weights, coarse_weights);
  cv::Mat wider;
  cv::pyrUp(smooth_continuation(coarse_sums, coarse_weights, finest_side), wider, sums.size());
  if (std::min(sums.rows, sums.cols) > finest_side) return wider;
  return sums + wider - wider.mul(weights);
}

/// Of a grid of shifts, the one that brings known pixels onto the most unknown ones.
cv::Rect best_shift(const cv::Mat& tiled_known, const cv::Mat& unknown) {
  constexpr int steps = 7;
  cv::Rect best;
  int most = 0;
  for (int step = 1; step < steps * steps; ++step) {
    const cv::Rect window({unknown.cols * (step % steps) / steps, unknown.rows * (step / steps) / steps},
                          unknown.size());
    const int covered = cv::countNonZero(tiled_known(window) & unknown);
    if (covered > most) best = window;
    most = std::max(most, covered);
  }
  return best;
}

cv::Mat presence_of(const cv::Mat& known, int channels) {
  cv::Mat presence;
  with_channels(known != 0, channels).convertTo(presence, CV_32F, 1.0 / 255);
  return presence;
}

}  // namespace

cv::Mat continue_smoothly(const cv::Mat& image, const cv::Mat& known) {
  const cv::Mat presence = presence_of(known, image.channels());
  return smooth_continuation(image.mul(presence), presence, image.rows);
}

cv::Mat extend_texture(const cv::Mat& image, const cv::Mat& known) {
  cv::Mat filled = known != 0;
  if (cv::countNonZero(filled) == 0) fail("no pixel lies wholly in the region to take the texture from");
  constexpr int finest_side = 24;
  const cv::Mat presence = presence_of(known, image.channels());
  const cv::Mat base = smooth_continuation(image.mul(presence), presence, finest_side);
  cv::Mat detail = (image - base).mul(presence);
  for (;;) {
    const cv::Mat unknown = ~filled;
    const cv::Mat tiled = cv::repeat(filled, 2, 2);
    const cv::Rect shift = best_shift(tiled, unknown);
    if (shift.empty()) break;
    cv::repeat(detail, 2, 2)(shift).copyTo(detail, unknown);
    filled |= tiled(shift);
  }

  cv::Mat extended = cv::min(cv::max(cv::Mat(base + detail).reshape(1), 0), 255);
  extended = extended.reshape(image.channels());
  image.copyTo(extended, known);
  return extended;
}

}  // namespace stimforge
