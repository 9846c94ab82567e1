#include "stimforge/spectral/lanes.hpp"

#include <atomic>

#include "stimforge/core/spare_blocks.hpp"

namespace stimforge {
namespace {

constexpr std::size_t page_bytes = SpareBlocks::page_bytes;

// Never destroyed, since other threads' buffers may outlive this file's statics.
SpareBlocks& spare_blocks() {
  static auto* const blocks = new SpareBlocks(64 << 20);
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
