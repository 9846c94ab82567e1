#include "stimforge/core/huge_pages.hpp"

#include <opencv2/core.hpp>
#include <sys/mman.h>

namespace stimforge {
namespace {

/// OpenCV's own allocator makes and frees the memory; this only adds the advice.
class AdvisingAllocator : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, std::size_t* step,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    cv::UMatData* block = cv::Mat::getStdAllocator()->allocate(dims, sizes, type, data, step, flags, usage);
#ifdef MADV_HUGEPAGE
    constexpr int page = 4096;
    constexpr std::size_t least = 4 << 20;
    if (data == nullptr && block->size >= least)
      ::madvise(cv::alignPtr(block->data, page), block->size - page, MADV_HUGEPAGE);
#endif
    return block;
  }
  bool allocate(cv::UMatData* block, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(block, flags, usage);
  }
  void deallocate(cv::UMatData* block) const override { cv::Mat::getStdAllocator()->deallocate(block); }
};

}  // namespace

void use_huge_pages_for_images() {
  // Never destroyed, since matrices may be made while the program exits.
  static auto* const allocator = new AdvisingAllocator;
  cv::Mat::setDefaultAllocator(allocator);
}

}  // namespace stimforge
