#include "stimforge/spectral/lanes.hpp"

#include <atomic>
#include <new>

#include "stimforge/core/huge_pages.hpp"

namespace stimforge {

void LaneBuffer::Release::operator()(void* block) const {
  ::operator delete(block, std::align_val_t{page_bytes});
}

ComplexLanes* LaneBuffer::reserve(std::size_t count) {
  if (block_ && count <= capacity_) return data_;
  const std::size_t bytes = count * sizeof(ComplexLanes) + page_bytes;
  block_.reset(::operator new(bytes, std::align_val_t{page_bytes}));
  ask_for_huge_pages(block_.get(), bytes);
  capacity_ = count;
  // Planes that are read side by side start at different places in a page, or they would share cache sets.
  static std::atomic<std::size_t> serial;
  data_ = static_cast<ComplexLanes*>(block_.get()) + 5 * serial++ % (page_bytes / sizeof(ComplexLanes));
  return data_;
}

}  // namespace stimforge
