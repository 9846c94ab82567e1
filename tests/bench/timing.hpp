#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace stimforge::bench {

/// The shortest of `runs` timings. Other work on the machine only ever adds time.
template <typename Action>
double best_seconds(int runs, const Action& action) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    action();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace stimforge::bench
