#pragma once

#include <algorithm>

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// A round, distant sun and an even sky. A white surface that faces a light sends back that light's colour.
struct Lighting {
  /// A unit vector.
  cv::Vec3f to_sun = {0, 0, 1};
  /// In degrees. A wider sun casts softer shadows.
  float sun_radius = 0;
  cv::Vec3f sun = {};
  cv::Vec3f sky = {1, 1, 1};
  /// The light from below, as a share of that from above.
  float bounce = 1;
  /// The strength of the sun's highlights.
  float gloss = 0;
  /// Light above this is squeezed in under white, as film does. At 1 it is clipped.
  float knee = 1;

  [[nodiscard]] cv::Vec3f sunlight(const cv::Vec3f& normal) const {
    return sun * std::max(normal.dot(to_sun), 0.0F);
  }
  [[nodiscard]] cv::Vec3f skylight(const cv::Vec3f& normal) const {
    return sky * (bounce + (1 - bounce) * (normal[1] + 1) / 2);
  }
};

/// What one pixel shows, before shadows.
struct Patch {
  /// Linear RGB sent to the camera from each light.
  cv::Vec3f from_sun;
  cv::Vec3f from_sky;
  cv::Vec3f position;
  /// Zero where no shadow can fall.
  cv::Vec3f normal;

  [[nodiscard]] bool is_surface() const { return normal.dot(normal) > 0; }
};

/// Part of a picture, before shadows.
class Layer {
 public:
  Layer(cv::Size size, float knee)
      : patches_(cv::Mat::zeros(size, CV_32FC(sizeof(Patch) / sizeof(float)))), knee_(knee) {}

  [[nodiscard]] cv::Size size() const { return patches_.size(); }
  [[nodiscard]] float knee() const { return knee_; }
  [[nodiscard]] Patch* row(int y) { return patches_.ptr<Patch>(y); }
  [[nodiscard]] const Patch* row(int y) const { return patches_.ptr<Patch>(y); }

 private:
  cv::Mat patches_;
  float knee_;
};

/// The share of the sun, then of the sky, that is hidden from each pixel.
using Shadows = cv::Mat_<cv::Vec2f>;

/// The layer as sRGB-encoded float RGB, 0..255. `shadows` may be empty.
cv::Mat develop(const Layer& layer, const Shadows& shadows = {});

}  // namespace stimforge
