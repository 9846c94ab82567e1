#pragma once

#include <Eigen/Core>
#include <opencv2/core/matx.hpp>

namespace stimforge {

/// Scenery is shaded this many points at a time, so that its arithmetic vectorises.
constexpr int batch_size = 16;
using Numbers = Eigen::Array<float, batch_size, 1>;

/// A point, direction or colour for each member of a batch.
struct Triples {
  Numbers x;
  Numbers y;
  Numbers z;

  [[nodiscard]] cv::Vec3f operator[](int i) const { return {x[i], y[i], z[i]}; }
  [[nodiscard]] Numbers dot(const cv::Vec3f& axis) const { return x * axis[0] + y * axis[1] + z * axis[2]; }
  [[nodiscard]] Triples operator*(const Numbers& factor) const {
    return {x * factor, y * factor, z * factor};
  }
  [[nodiscard]] Triples operator*(const cv::Vec3f& factor) const {
    return {x * factor[0], y * factor[1], z * factor[2]};
  }
  [[nodiscard]] Triples operator+(const Triples& other) const {
    return {x + other.x, y + other.y, z + other.z};
  }
};

inline Triples all(const cv::Vec3f& value) {
  return {Numbers::Constant(value[0]), Numbers::Constant(value[1]), Numbers::Constant(value[2])};
}

inline Triples mix(const Triples& from, const Triples& to, const Numbers& share) {
  return from * Numbers(1 - share) + to * share;
}
inline Triples mix(const Triples& from, const cv::Vec3f& to, const Numbers& share) {
  return mix(from, all(to), share);
}

inline Numbers unit_clamped(const Numbers& values) { return values.max(0).min(1); }

}  // namespace stimforge
