#pragma once

#include "stimforge/operator/operator.hpp"

namespace stimforge::occlusion {

/// What a stated share is a share of: the context if that is the region, or else the chosen instance, or
/// without one the whole image.
struct Subject {
  cv::Rect box;
  /// 8-bit, with the box's size.
  cv::Mat weight;
  /// The sum of the weights, in pixels.
  double area;

  Subject(const Scene& scene, const RegionMasks& region);
  /// The share of it that shows through a window.
  [[nodiscard]] double visible_share(const cv::Mat& window) const;
};

/// Spots that go one by one onto a window, to close it or to open it.
class Spots {
 public:
  virtual ~Spots() = default;
  /// Draws the next spot, which the other calls are about.
  virtual void draw(Random& random) = 0;
  /// How many pixels of the subject it would change. That grows with `strength`, which is 0..1.
  [[nodiscard]] virtual double effect(double strength) const = 0;
  virtual void put(double strength) = 0;
};

/// Puts spots down until `wanted` pixels of the subject have changed; the last is weakened to make that
/// exact. Of those that miss the subject it takes the ones among the first `usual`, so that the rest of the
/// image is about as hidden as the subject, however the luck fell there.
void scatter(Spots& spots, double wanted, double usual, Random& random);

/// How many spots, each covering `share` of the image, leave `untouched` of it on average.
double usual_count(double share, double untouched);

/// Records the share of the subject that shows.
void record_visible(Scene& scene, const Subject& subject, const cv::Mat& window);

}  // namespace stimforge::occlusion
