#pragma once

#include <cstddef>
#include <map>
#include <mutex>

namespace stimforge {

/// Page-aligned memory that is kept for the next request of its size, since faulting in fresh pages costs as
/// much as the work done on them. Safe to share between threads.
class SpareBlocks {
 public:
  static constexpr std::size_t page_bytes = 4096;

  explicit SpareBlocks(std::size_t most_kept) : most_kept_(most_kept) {}

  void* take(std::size_t bytes);
  void give(void* block, std::size_t bytes);

 private:
  std::size_t most_kept_;
  std::mutex mutex_;
  std::multimap<std::size_t, void*> blocks_;
  std::size_t total_ = 0;
};

}  // namespace stimforge
