#pragma once
#include "stimforge/manipulations/art/support/field.hpp"

namespace stimforge::art {

/// At each pixel, the way that edges run, as a vector at twice their angle, so that opposite ways agree and
/// neighbours can be averaged. Its length is the squared gradient: the structure tensor, less its trace.
cv::Mat2f edge_tensor(const cv::Mat1f& image);

/// An orientation at each pixel.
class Flow {
 public:
  /// From vectors at twice the angle, as edge_tensor gives them.
  explicit Flow(const cv::Mat2f& tensor);

  /// A unit vector, of either sign.
  [[nodiscard]] cv::Point2f at(cv::Point2f point) const { return {nearest(x_, point), nearest(y_, point)}; }
  /// The one that continues `heading`.
  [[nodiscard]] cv::Point2f at(cv::Point2f point, cv::Point2f heading) const {
    const cv::Point2f way = at(point);
    return way.dot(heading) < 0 ? -way : way;
  }

  /// The mean of the two values `distance` to either side of each pixel, across the flow.
  [[nodiscard]] cv::Mat1f beside(const cv::Mat1f& image, float distance) const;
  /// Smoothed along the flow only, about `reach` pixels each way.
  [[nodiscard]] cv::Mat1f combed(const cv::Mat1f& image, float reach) const;

 private:
  cv::Mat1f x_;
  cv::Mat1f y_;
};

}  // namespace stimforge::art
