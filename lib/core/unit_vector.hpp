#pragma once

namespace stimforge {

struct UnitVector {
  float cosine;
  float sine;
};

/// For an angle from -pi to pi, in arithmetic that vectorises. It is half the angle doubled, so that short
/// Taylor series reach float precision.
[[gnu::always_inline]] inline UnitVector unit_vector(float radians) {
  const float half = radians / 2;
  const float square = half * half;
  float sine = 1;
  float cosine = 1;
#pragma GCC unroll 6
  for (int n = 12; n > 0; n -= 2) {
    sine = 1 - sine * square * (1.0F / static_cast<float>(n * (n + 1)));
    cosine = 1 - cosine * square * (1.0F / static_cast<float>(n * (n - 1)));
  }
  sine *= half;
  return {cosine * cosine - sine * sine, 2 * sine * cosine};
}

}  // namespace stimforge
