#include "stimforge/core/huge_pages.hpp"

#include <opencv2/core.hpp>
#ifdef __linux__
#include <sys/mman.h>
#endif

namespace stimforge {
namespace {

/// OpenCV's own allocator does the work, and frees what it made.
class HugePageAllocator : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, std::size_t* step,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    cv::UMatData* block = cv::Mat::getStdAllocator()->allocate(dims, sizes, type, data, step, flags, usage);
    if (data == nullptr) ask_for_huge_pages(block->data, block->size);
    return block;
  }
  bool allocate(cv::UMatData* block, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(block, flags, usage);
  }
  void deallocate(cv::UMatData* block) const override { cv::Mat::getStdAllocator()->deallocate(block); }
};

}  // namespace

void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t least = 4 << 20;
  if (bytes >= least)
    ::madvise(cv::alignPtr(static_cast<char*>(block), page_bytes), bytes - page_bytes, MADV_HUGEPAGE);
#endif
}

void use_huge_pages_for_images() {
  // Never destroyed, since matrices may be made while the program exits.
  static auto* const allocator = new HugePageAllocator;
  cv::Mat::setDefaultAllocator(allocator);
}

}  // namespace stimforge
