#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "stimforge/core/progress.hpp"

namespace stimforge::analysis {

/// Runs task(0) ... task(count - 1) on all threads. Tasks may nest. Each must write to its own place and draw
/// from its own random stream, so that the number of threads cannot change a result.
void in_parallel(std::size_t count, const std::function<void(int)>& task);
void in_parallel(std::size_t count, const std::function<void(int)>& task, const Progress& progress);

/// The results of the tasks, in order.
template <typename Task, typename... Reporting>
auto map_in_parallel(std::size_t count, const Task& task, const Reporting&... progress) {
  std::vector<decltype(task(0))> results(count);
  in_parallel(count, [&](int index) { results[index] = task(index); }, progress...);
  return results;
}

}  // namespace stimforge::analysis
