#pragma once

#include <atomic>
#include <mutex>

#include "stimforge/core/parallel.hpp"
#include "stimforge/core/progress.hpp"

namespace stimforge {

/// for_each_index(), reporting each call that has ended. A report that throws stops all threads.
inline void for_each_with_progress(std::size_t count, const Progress& progress,
                                   const std::function<void(std::size_t)>& action) {
  std::mutex mutex;
  std::size_t done = 0;
  std::atomic<bool> is_cancelled = false;
  progress.advance(0, count);
  for_each_index(count, [&](std::size_t index) {
    if (is_cancelled) return;
    action(index);
    const std::scoped_lock lock(mutex);
    try {
      if (!is_cancelled) progress.advance(++done, count);
    } catch (...) {
      is_cancelled = true;
      throw;
    }
  });
}

}  // namespace stimforge
