#include "stimforge/stats/parallel.hpp"

#include <mutex>

#include "stimforge/core/parallel.hpp"

namespace stimforge::analysis {

void in_parallel(std::size_t count, const std::function<void(int)>& task) { for_each_index(count, task); }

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
