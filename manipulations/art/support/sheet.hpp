#pragma once

#include <opencv2/core.hpp>

#include "stimforge/core/scene.hpp"

namespace stimforge::art {

/// No style reaches further past the mask than this, in working pixels.
constexpr double outline_play = 12;

/// Working pixels per image pixel. The styles state their sizes in working pixels, in which `length` is as
/// long as `usual` is on a 512-pixel image. So one length scales a whole style, and the image's own size
/// changes nothing but sharpness. A length too fine to see or to afford is widened, and the scene flagged.
double working_zoom(Scene& scene, const Length& length, const Length& usual);

/// A part of the image at three resolutions. It is studied in working pixels, drawn on a canvas that is as
/// fine as those or the image's, whichever is finer, and returned in the image's own.
class Sheet {
 public:
  Sheet(const cv::Rect& bounds, double zoom);

  [[nodiscard]] const cv::Rect& bounds() const { return bounds_; }
  [[nodiscard]] cv::Size working_size() const { return working_size_; }
  [[nodiscard]] cv::Size canvas_size() const { return zoom_ > 1 ? working_size_ : bounds_.size(); }
  /// Canvas pixels per working pixel.
  [[nodiscard]] float scale() const { return zoom_ > 1 ? 1 : static_cast<float>(1 / zoom_); }
  [[nodiscard]] cv::Point2f on_canvas(cv::Point2f working) const {
    const cv::Point2f half(0.5F, 0.5F);
    return (working + half) * scale() - half;
  }

  // These take and give values of 0..255, as float. Where the size stays, float pixels are shared.
  /// From an image of the bounds' size.
  [[nodiscard]] cv::Mat to_working(const cv::Mat& part) const;
  [[nodiscard]] cv::Mat to_canvas(const cv::Mat& working) const;
  /// To an image of the bounds' size.
  [[nodiscard]] cv::Mat to_image(const cv::Mat& canvas) const;

  /// Makes `cover`, the canvas's share of the object from 0 to 1, the scene's mask.
  void set_mask(Scene& scene, const cv::Mat1f& cover) const;

 private:
  cv::Rect bounds_;
  double zoom_;
  cv::Size working_size_;
};

}  // namespace stimforge::art
