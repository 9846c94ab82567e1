#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <opencv2/core.hpp>

#include "stimforge/manipulations/shape/support/curve.hpp"

namespace stimforge::art {

enum class Ends { open, closed };

/// `index` brought into a sequence of `count` values.
inline int within(int index, int count, Ends ends) {
  if (index >= 0 && index < count) return index;
  return ends == Ends::open ? std::clamp(index, 0, count - 1) : (index % count + count) % count;
}

/// Gaussian smoothing of points or numbers, with `sigma` counted in values.
template <typename Value>
std::vector<Value> smoothed(const std::vector<Value>& values, float sigma, Ends ends) {
  const int count = static_cast<int>(values.size());
  std::vector<float> weights(cvCeil(2.5 * sigma) + 1);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = std::exp(-0.5F * i * i / (sigma * sigma));
  std::vector<Value> result(count);
  for (int i = 0; i < count; ++i) {
    // The window narrows towards an open end, which so stays in place.
    const int reach =
        std::min<int>(weights.size() - 1, ends == Ends::open ? std::min(i, count - 1 - i) : count);
    Value sum = values[i];
    float total = 1;
    for (int step = 1; step <= reach; ++step) {
      sum += (values[within(i - step, count, ends)] + values[within(i + step, count, ends)]) * weights[step];
      total += 2 * weights[step];
    }
    result[i] = sum / total;
  }
  return result;
}

/// The closed curve again, with its points about `spacing` apart.
Curve evenly_spaced(const Curve& loop, float spacing);

/// The unit direction of a closed curve at a point, measured `reach` points to each side.
cv::Point2f direction_at(const Curve& loop, int index, int reach);

}  // namespace stimforge::art
