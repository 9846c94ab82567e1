#pragma once

#include "stimforge/manipulations/art/support/flow.hpp"
#include "stimforge/manipulations/art/support/subject.hpp"

namespace stimforge::art {

/// The way that strokes should run, for a FormFlow. They follow the clear markings in `edges` (see
/// edge_tensor) within about `sigma`, then the outline, and elsewhere slant as a right hand's do. `edges` may
/// have been halved once or twice.
cv::Mat2f form_tensor(const Subject& subject, const cv::Mat2f& edges, double sigma);

/// A flow that changes slowly, so is kept at a lower resolution. Points are in working pixels.
class FormFlow {
 public:
  static constexpr int coarseness = 4;

  explicit FormFlow(const cv::Mat2f& form) : flow_(form) {}

  [[nodiscard]] cv::Point2f at(cv::Point2f point, cv::Point2f heading = {1, 0}) const {
    return flow_.at((point + cv::Point2f(0.5F, 0.5F)) / coarseness - cv::Point2f(0.5F, 0.5F), heading);
  }

 private:
  Flow flow_;
};

}  // namespace stimforge::art
