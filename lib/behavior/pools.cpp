#include "stimforge/behavior/pools.hpp"

#include <algorithm>

#include "stimforge/stats/parallel.hpp"
#include "stimforge/stats/resampling.hpp"

namespace stimforge::analysis {
namespace {

constexpr int most_sizes = 8;

Indices pool_sizes(int largest) {
  if (largest > most_sizes) return geometric_steps(1, largest, most_sizes);
  Indices sizes = first_indices(largest + 1);
  sizes.erase(sizes.begin());
  return sizes;
}

/// One pool's comparison at each level.
using Shares = std::vector<SharedVariance>;

Shares compare(const Signature& a, const Signature& b, const std::vector<Level>& levels) {
  Shares shares;
  for (const Level& level : levels) shares.push_back(shared_variance(a, b, level));
  return shares;
}

void add_size(std::vector<std::vector<PoolPoint>>& points, int size, const std::vector<Shares>& pools) {
  for (std::size_t level = 0; level < points.size(); ++level) {
    Values raw;
    Values corrected;
    RunningMean reliabilities;
    for (const Shares& shares : pools) {
      raw.push_back(shares[level].raw.value);
      corrected.push_back(shares[level].corrected.value);
      reliabilities.add(shares[level].reliability_a * shares[level].reliability_b);
    }
    const double steady =
        std::ranges::all_of(corrected, defined) ? mean(raw) / reliabilities.value() : undefined;
    points[level].push_back({size, {mean(raw), spread_of(raw)}, {steady, spread_of(corrected)}});
  }
}

Signature pool_signature(const Trials& trials, const Indices& observers, const PoolOptions& options,
                         const Random& random) {
  return behavioral_signature(trials_of(trials, observers), options.average, options.splits, random);
}

}  // namespace

std::vector<std::vector<PoolPoint>> pools_against(const Trials& trials, const Signature& other,
                                                  const std::vector<Level>& levels,
                                                  const PoolOptions& options, const Random& random) {
  std::vector<std::vector<PoolPoint>> points(levels.size());
  for (const int size : pool_sizes(trials.observers.size())) {
    const Random stream = random.stream(size);
    const std::vector<Indices> pools =
        subsets(trials.observers.size(), size, options.draws, stream.stream("pools"));
    add_size(points, size, map_in_parallel(pools.size(), [&](int pool) {
               return compare(pool_signature(trials, pools[pool], options, stream.stream(pool)), other,
                              levels);
             }));
  }
  return points;
}

std::vector<std::vector<PoolPoint>> pools_within(const Trials& trials, const std::vector<Level>& levels,
                                                 const PoolOptions& options, const Random& random) {
  const int half = trials.observers.size() / 2;
  const Indices sizes = pool_sizes(half);
  std::vector<std::vector<Shares>> by_size(sizes.size(), std::vector<Shares>(options.draws));
  in_parallel(half > 0 ? options.draws : 0, [&](int draw) {
    Random stream = random.stream(draw);
    Indices order = first_indices(trials.observers.size());
    stream.shuffle(order);
    const Signature other =
        pool_signature(trials, {order.begin() + half, order.end()}, options, stream.stream("other"));
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const Indices pool(order.begin(), order.begin() + sizes[i]);
      by_size[i][draw] = compare(pool_signature(trials, pool, options, stream.stream(i)), other, levels);
    }
  });
  std::vector<std::vector<PoolPoint>> points(levels.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) add_size(points, sizes[i], by_size[i]);
  return points;
}

PoolCurves extrapolate_pools(const std::vector<PoolPoint>& reference, const std::vector<PoolPoint>& other,
                             Estimate PoolPoint::* measure, Form form) {
  const auto curve_points = [&](const std::vector<PoolPoint>& pools) {
    std::vector<CurvePoint> points;
    points.reserve(pools.size());
    for (const PoolPoint& pool : pools)
      points.push_back({static_cast<double>(pool.size), (pool.*measure).value});
    return points;
  };
  Curve shape = fit_curve(form, curve_points(reference));
  // A curve that must pass through all its points takes its shape from their noise.
  if (defined_only(shape.residuals).size() <= shape.parameters.size()) shape = fit_curve(form, {});
  return {shape, fit_height(shape, curve_points(other))};
}

}  // namespace stimforge::analysis
