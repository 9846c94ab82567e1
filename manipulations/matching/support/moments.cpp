#include "stimforge/manipulations/matching/support/moments.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

/// Levels become gain * (level - centre), clipped to low..high.
struct LevelMap {
  float centre = 0;
  float gain = 1;
  float low = -std::numeric_limits<float>::max();
  float high = std::numeric_limits<float>::max();
};

/// Counts, sums and sums of squares, of all mapped levels and of those that were not clipped.
struct Sums {
  cv::Vec3d all;
  cv::Vec3d free;
};

template <bool IsMasked>
[[gnu::always_inline]] inline void add_levels(const float* levels, const uchar* where, int count,
                                              const LevelMap map, Sums& sums) {
  float all0 = 0, all1 = 0, all2 = 0, free0 = 0, free1 = 0,
        free2 = 0;  // NOLINT(readability-isolate-declaration)
#pragma omp simd reduction(+ : all0, all1, all2, free0, free1, free2)
  for (int x = 0; x < count; ++x) {
    const float counted = !IsMasked || where[x] != 0 ? 1 : 0;
    const float level = map.gain * (levels[x] - map.centre);
    const float kept = counted * std::min(std::max(level, map.low), map.high);
    const float is_free = kept == level ? counted : 0;
    all0 += counted;
    all1 += kept;
    all2 += kept * kept;
    free0 += is_free;
    free1 += is_free * kept;
    free2 += is_free * kept * kept;
  }
  sums.all += cv::Vec3d(all0, all1, all2);
  sums.free += cv::Vec3d(free0, free1, free2);
}

STIMFORGE_VECTORISED void add_row(const float* levels, const uchar* where, int count, const LevelMap& map,
                                  Sums& sums) {
  if (where == nullptr) {
    add_levels<false>(levels, where, count, map, sums);
  } else {
    add_levels<true>(levels, where, count, map, sums);
  }
}

STIMFORGE_VECTORISED void map_row(const float* levels, int count, const LevelMap map, float offset,
                                  float* __restrict out) {
  for (int x = 0; x < count; ++x)
    out[x] = offset + std::min(std::max(map.gain * (levels[x] - map.centre), map.low), map.high);
}

/// As shares of the pixels.
Sums sums_of(const cv::Mat& gray, const cv::Mat& where, const LevelMap& map) {
  Sums sums;
  for (int y = 0; y < gray.rows; ++y)
    add_row(gray.ptr<float>(y), where.empty() ? nullptr : where.ptr(y), gray.cols, map, sums);
  const double count = std::max(sums.all[0], 1.0);
  return {sums.all / count, sums.free / count};
}

double deviation_of(const cv::Vec3d& sums) { return std::sqrt(std::max(sums[2] - sums[1] * sums[1], 0.0)); }

/// Newton's method on the gain and the offset, since only the levels that are not clipped respond to them.
LevelMap solve(const cv::Mat& gray, const cv::Mat& where, Moments own, Moments wanted) {
  constexpr double tolerance = 0.005;
  constexpr int most_steps = 60;
  constexpr double flat = 1e-3;
  LevelMap map{static_cast<float>(own.mean),
               static_cast<float>(own.deviation < flat ? 0 : wanted.deviation / own.deviation),
               static_cast<float>(-wanted.mean), static_cast<float>(255 - wanted.mean)};
  for (int step = 0; step < most_steps; ++step) {
    const auto [all, free] = sums_of(gray, where, map);
    if (std::abs(all[1]) < tolerance && std::abs(deviation_of(all) - wanted.deviation) < tolerance)
      return map;
    const cv::Matx22d slopes(free[1], free[0], 2 * free[2], 2 * free[1]);
    if (!(std::abs(cv::determinant(slopes)) > 1e-9)) break;
    cv::Vec2d change = slopes.inv() * cv::Vec2d(-all[1], wanted.deviation * wanted.deviation - all[2]);
    change *= std::min({1.0, 0.5 / std::abs(change[0]), 32 / std::abs(change[1])});
    map.gain *= static_cast<float>(1 + change[0]);
    map.centre -= static_cast<float>(change[1] / map.gain);
  }
  fail(
      "a region with a mean of {:.1f} and a deviation of {:.1f} cannot be given {:.1f} and {:.1f} within 0 "
      "to 255",
      own.mean, own.deviation, wanted.mean, wanted.deviation);
}

}  // namespace

const cv::Mat& readable_pixels(const RegionMasks& region) {
  if (!region.readable.empty() && cv::countNonZero(region.readable) == 0)
    fail("no pixel lies wholly in the region");
  return region.readable;
}

Moments moments_of(const cv::Mat& gray, const cv::Mat& where) {
  // About a level of the region's own, so that floats lose nothing on a flat one.
  cv::Point first;
  if (!where.empty()) cv::minMaxLoc(where, nullptr, nullptr, nullptr, &first);
  const float centre = gray.at<float>(first);
  const cv::Vec3d sums = sums_of(gray, where, {centre}).all;
  return {centre + sums[1], deviation_of(sums)};
}

cv::Mat with_moments(const cv::Mat& gray, const cv::Mat& where, Moments wanted) {
  const LevelMap map = solve(gray, where, moments_of(gray, where), wanted);
  cv::Mat result(gray.size(), CV_32FC1);
  for (int y = 0; y < gray.rows; ++y)
    map_row(gray.ptr<float>(y), gray.cols, map, static_cast<float>(wanted.mean), result.ptr<float>(y));
  return result;
}

}  // namespace stimforge
