#include "stimforge/core/pull_push.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/scene.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

template <int Channels>
[[gnu::always_inline]] inline void overlay(const float* sums, const float* known, int count, float trust,
                                           float* __restrict guess) {
  for (std::ptrdiff_t x = 0; x < count; ++x) {
    const float gain = trust / std::max(known[x] * trust, 1.0F);
    for (std::ptrdiff_t i = x * Channels; i < (x + 1) * Channels; ++i)
      guess[i] = sums[i] * gain + guess[i] * (1 - known[x] * gain);
  }
}

/// Puts what is known of a row over the guess at it.
STIMFORGE_VECTORISED void overlay_row(const float* sums, const float* known, int count, int channels,
                                      float trust, float* guess) {
  if (channels == 1) {
    overlay<1>(sums, known, count, trust, guess);
  } else {
    overlay<3>(sums, known, count, trust, guess);
  }
}

cv::Mat filled(const cv::Mat& sums, const cv::Mat1f& known, const PullPushOptions& options, float trust) {
  if (sums.total() == 1)
    return known(0, 0) > 0 ? sums / known(0, 0) : flat_image({1, 1}, sums.type(), mid_gray);
  cv::Mat half_sums;
  cv::Mat1f half_known;
  cv::pyrDown(sums, half_sums);
  cv::pyrDown(known, half_known);
  cv::Mat guess;
  cv::pyrUp(filled(half_sums, half_known, options, trust * options.closeness), guess, sums.size());
  if (std::min(sums.rows, sums.cols) > options.finest_side) return guess;
  for (int y = 0; y < sums.rows; ++y)
    overlay_row(sums.ptr<float>(y), known[y], sums.cols, sums.channels(), trust, guess.ptr<float>(y));
  return guess;
}

}  // namespace

cv::Mat pull_push(const cv::Mat& sums, const cv::Mat1f& known, const PullPushOptions& options) {
  CV_Assert((sums.type() == CV_32FC1 || sums.type() == CV_32FC3) && sums.size() == known.size());
  return filled(sums, known, options, 1);
}

cv::Mat continue_smoothly(const cv::Mat& image, const cv::Mat& known, const PullPushOptions& options) {
  cv::Mat1f shares;
  cv::Mat(known != 0).convertTo(shares, CV_32F, 1.0 / 255);
  return pull_push(only_where(image, known), shares, options);
}

}  // namespace stimforge
