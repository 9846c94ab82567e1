#pragma once

#include <map>
#include <mutex>
#include <thread>

namespace tbb {

/// TBB's own uses memory again without the sanitizer's seeing it freed.
template <typename Value>
class enumerable_thread_specific {
 public:
  Value& local() {
    const std::scoped_lock lock(mutex_);
    return values_[std::this_thread::get_id()];
  }

 private:
  std::mutex mutex_;
  std::map<std::thread::id, Value> values_;
};

}  // namespace tbb
