#pragma once

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// The same values as float. Float input is shared, not copied.
cv::Mat to_float(const cv::Mat& image);
/// An 8-bit or float image of one level. Several times faster than OpenCV's own fill.
cv::Mat flat_image(cv::Size size, int type, double level);
/// Whether 8 bits hold this level exactly.
inline bool is_byte(double level) { return level == cv::saturate_cast<uchar>(level); }
/// Rounded and clipped to 8 bits.
cv::Mat to_bytes(const cv::Mat& image);
/// Gray (Rec. 601) or RGB. Input that already has `channels` is shared, not copied.
cv::Mat with_channels(const cv::Mat& image, int channels);

/// `front` over `back` (float, same type) by an 8-bit weight; exactly `back` at 0 and `front` at 255. A
/// `back` of one row stands for every row.
cv::Mat blend(const cv::Mat& front, const cv::Mat& back, const cv::Mat& weight);

/// The pixels where the 8-bit `where` is not 0, and black elsewhere.
cv::Mat only_where(const cv::Mat& image, const cv::Mat& where);

/// `image` with `patch` in place of `area`. The input is not written into.
cv::Mat with_patch(const cv::Mat& image, const cv::Rect& area, const cv::Mat& patch);

/// sRGB-encoded 0..255 to linear light 0..255 and back, on float images.
cv::Mat to_linear_light(const cv::Mat& encoded);
cv::Mat to_encoded_light(const cv::Mat& linear);

/// `rect` with `margin` added on every side, within an image of `size`.
cv::Rect padded(const cv::Rect& rect, int margin, cv::Size size);

}  // namespace stimforge
