#include "stimforge/manipulations/shape/support/tracing.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

namespace stimforge {
namespace {

const cv::Point left(-1, 0);

/// Marching squares, walked loop by loop.
class OutlineTracer {
 public:
  OutlineTracer(const cv::Mat& mask, double pinhole, float clearance)
      : level_(static_cast<float>(cvFloor(cv::norm(mask, cv::NORM_INF) / 2 - 0.25)) + 0.5F),
        clearance_(clearance) {
    cv::copyMakeBorder(mask, values_, 1, 1, 1, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
    fill_holes_under(pinhole);
    walked_ = cv::Mat_<uchar>(values_.size(), 0);
  }

  std::vector<Curve> loops(cv::Point2f origin) {
    std::vector<Curve> loops;
    for (cv::Point pixel(0, 1); pixel.y < values_.rows; ++pixel.y) {
      for (pixel.x = 1; pixel.x < values_.cols; ++pixel.x) {
        if (inside(pixel) && !inside(pixel + left) && walked_(pixel) == 0) {
          loops.push_back(walk(pixel, origin - cv::Point2f(1, 1)));
        }
      }
    }
    return loops;
  }

 private:
  [[nodiscard]] bool inside(cv::Point pixel) const { return values_(pixel) > level_; }

  void fill_holes_under(double area) {
    cv::Mat_<int> labels;
    cv::Mat_<int> statistics;
    cv::Mat centroids;
    cv::connectedComponentsWithStats(values_ < level_, labels, statistics, centroids, 4);
    const int outside = labels(0, 0);
    for (int y = 0; y < values_.rows; ++y) {
      for (int x = 0; x < values_.cols; ++x) {
        const int label = labels(y, x);
        if (label != 0 && label != outside && statistics(label, cv::CC_STAT_AREA) < area) values_(y, x) = 255;
      }
    }
  }

  Curve walk(cv::Point start, cv::Point2f origin) {
    Curve loop;
    cv::Point pixel = start;
    cv::Point outwards = left;
    do {
      if (outwards == left) walked_(pixel) = 1;
      const float reach =
          (values_(pixel) - level_) / static_cast<float>(values_(pixel) - values_(pixel + outwards));
      loop.push_back(origin + cv::Point2f(pixel) +
                     cv::Point2f(outwards) * std::clamp(reach, clearance_, 1 - clearance_));
      const cv::Point ahead(-outwards.y, outwards.x);
      if (inside(pixel + outwards + ahead)) {
        pixel += outwards + ahead;
        outwards = -ahead;
      } else if (inside(pixel + ahead)) {
        pixel += ahead;
      } else {
        outwards = ahead;
      }
    } while (pixel != start || outwards != left);
    loop.push_back(loop.front());
    return loop;
  }

  float level_;
  float clearance_;
  cv::Mat_<uchar> values_;
  cv::Mat_<uchar> walked_;
};

}  // namespace

std::vector<Curve> trace_outlines(const cv::Mat& mask, double pinhole, float clearance) {
  const cv::Rect box = cv::boundingRect(mask);
  if (box.empty()) return {};
  return OutlineTracer(mask(box), pinhole, clearance).loops(box.tl());
}

}  // namespace stimforge
