#include "stimforge/stats/parallel.hpp"

#include <mutex>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace stimforge::analysis {

void in_parallel(std::size_t count, const std::function<void(int)>& task) {
  // Bound to its parent, a nested loop would return half done once another task had thrown.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  // A waiting thread must not start another outer task, or memory would grow with the number of tasks.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, static_cast<int>(count), task, context); });
}

void in_parallel(std::size_t count, const std::function<void(int)>& task, const Progress& progress) {
  std::mutex reporting;
  std::size_t done = 0;
  progress.advance(0, count);
  in_parallel(count, [&](int index) {
    task(index);
    const std::scoped_lock lock(reporting);
    progress.advance(++done, count);
  });
}

}  // namespace stimforge::analysis
