// ThreadSanitizer cannot see how the system's TBB hands work between threads, so it would report every
// parallel loop, and a suppression for that would hide the real races too. In its build, the headers
// beside this one stand in for TBB's, on threads whose order it does see.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include <opencv2/core.hpp>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

namespace tbb::plain {

/// OpenCV is not instrumented either. So it gets no threads, and makes what it would make on first use now.
inline const bool is_opencv_ready = [] {
  cv::setNumThreads(0);
  return !cv::Mat(cv::Mat::zeros(1, 1, CV_8U)).empty();
}();

inline thread_local bool is_worker = false;

/// Runs `work(thread, threads)` on as many threads as TBB would, or on this one inside another such call.
template <typename Work>
void on_threads(const Work& work) {
  const std::size_t count =
      std::min<std::size_t>(global_control::active_value(global_control::max_allowed_parallelism),
                            this_task_arena::max_concurrency());
  if (is_worker || count == 1) return work(0, 1);
  std::vector<std::exception_ptr> failures(count);
  std::vector<std::jthread> threads;
  for (std::size_t thread = 0; thread < count; ++thread) {
    threads.emplace_back([&, thread] {
      is_worker = true;
      try {
        work(thread, count);
      } catch (...) {
        failures[thread] = std::current_exception();
      }
    });
  }
  threads.clear();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace tbb::plain
