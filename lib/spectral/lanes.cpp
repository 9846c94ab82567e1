#include "stimforge/spectral/lanes.hpp"

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <new>

#include <sys/mman.h>

namespace stimforge {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t huge_page_bytes = 2 << 20;

/// A texture takes dozens of large buffers, and faulting in fresh ones costs as much as analysing it.
class SpareBlocks {
 public:
  void* take(std::size_t bytes) {
    {
      const std::scoped_lock lock(mutex_);
      if (auto spare = blocks_.extract(bytes)) {
        total_ -= bytes;
        return spare.mapped();
      }
    }
    const bool is_huge = bytes >= 2 * huge_page_bytes;
    void* block = nullptr;
    if (::posix_memalign(&block, is_huge ? huge_page_bytes : page_bytes, bytes) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    if (is_huge) ::madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return block;
  }

  void give(void* block, std::size_t bytes) {
    constexpr std::size_t most_kept = 64 << 20;
    const std::scoped_lock lock(mutex_);
    blocks_.emplace(bytes, block);
    total_ += bytes;
    if (total_ <= most_kept) return;
    // Starting afresh also drops sizes that are no longer in use.
    for (const auto& [size, spare] : blocks_) std::free(spare);
    blocks_.clear();
    total_ = 0;
  }

 private:
  std::mutex mutex_;
  std::multimap<std::size_t, void*> blocks_;
  std::size_t total_ = 0;
};

// Never destroyed, since other threads' buffers may outlive this file's statics.
SpareBlocks& spare_blocks() {
  static auto* const blocks = new SpareBlocks;
  return *blocks;
}

}  // namespace

void LaneBuffer::Release::operator()(void* block) const { spare_blocks().give(block, bytes); }

ComplexLanes* LaneBuffer::reserve(std::size_t count) {
  if (block_ && count <= capacity_) return data_;
  const std::size_t bytes = count * sizeof(ComplexLanes) + page_bytes;
  block_ = {spare_blocks().take(bytes), Release{bytes}};
  capacity_ = count;
  // Planes that are read side by side start at different places in a page, or they would share cache sets.
  static std::atomic<std::size_t> serial;
  data_ = static_cast<ComplexLanes*>(block_.get()) + 5 * serial++ % (page_bytes / sizeof(ComplexLanes));
  return data_;
}

}  // namespace stimforge
