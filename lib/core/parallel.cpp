#include "stimforge/core/parallel.hpp"

#include <atomic>
#include <exception>
#include <mutex>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace stimforge {

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& action) {
  if (count < 2 || tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism) == 1) {
    for (std::size_t index = 0; index < count; ++index) action(index);
    return;
  }
  std::mutex mutex;
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  const auto guarded = [&](std::size_t index) {
    if (index > first_failed) return;
    try {
      action(index);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  };
  // Isolated, so that a thread waiting here does not take up an unrelated outer task and its memory.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, guarded); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stimforge
