#include "stimforge/core/spare_blocks.hpp"

#include <cstdlib>
#include <new>

#include <sys/mman.h>

namespace stimforge {

void* SpareBlocks::take(std::size_t bytes) {
  {
    const std::scoped_lock lock(mutex_);
    if (auto spare = blocks_.extract(bytes)) {
      total_ -= bytes;
      return spare.mapped();
    }
  }
  constexpr std::size_t huge_page_bytes = 2 << 20;
  const bool is_huge = bytes >= 2 * huge_page_bytes;
  void* block = nullptr;
  if (::posix_memalign(&block, is_huge ? huge_page_bytes : page_bytes, bytes) != 0) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (is_huge) ::madvise(block, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

void SpareBlocks::give(void* block, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  blocks_.emplace(bytes, block);
  total_ += bytes;
  if (total_ <= most_kept_) return;
  // Starting afresh also drops sizes that are no longer in use.
  for (const auto& [size, spare] : blocks_) std::free(spare);
  blocks_.clear();
  total_ = 0;
}

}  // namespace stimforge
