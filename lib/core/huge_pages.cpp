#include "stimforge/core/huge_pages.hpp"

#include <opencv2/core.hpp>
#include <sys/mman.h>

#include "stimforge/core/spare_blocks.hpp"

namespace stimforge {
namespace {

/// OpenCV's own allocator does the bookkeeping.
class LargeImageAllocator : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, std::size_t* step,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    std::size_t bytes = CV_ELEM_SIZE(type);
    for (int axis = 0; axis < dims; ++axis) bytes *= sizes[axis];
    const bool is_kept = data == nullptr && bytes >= least_kept;
    cv::UMatData* block = cv::Mat::getStdAllocator()->allocate(
        dims, sizes, type, is_kept ? spares_.take(bytes) : data, step, flags, usage);
    if (is_kept) block->currAllocator = this;
#ifdef MADV_HUGEPAGE
    constexpr int page = SpareBlocks::page_bytes;
    if (data == nullptr && !is_kept && bytes >= least_huge)
      ::madvise(cv::alignPtr(block->data, page), bytes - page, MADV_HUGEPAGE);
#endif
    return block;
  }
  bool allocate(cv::UMatData* block, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(block, flags, usage);
  }
  void deallocate(cv::UMatData* block) const override {
    spares_.give(block->origdata, block->size);
    cv::Mat::getStdAllocator()->deallocate(block);
  }

 private:
  static constexpr std::size_t least_huge = 4 << 20;
  /// glibc uses smaller blocks again by itself.
  static constexpr std::size_t least_kept = 32 << 20;

  mutable SpareBlocks spares_{256 << 20};
};

}  // namespace

void use_huge_pages_for_images() {
  // Never destroyed, since matrices may be made while the program exits.
  static auto* const allocator = new LargeImageAllocator;
  cv::Mat::setDefaultAllocator(allocator);
}

}  // namespace stimforge
