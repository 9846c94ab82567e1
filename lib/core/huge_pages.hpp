#pragma once

#include <cstddef>

// Faulting in the small pages of a large image takes longer than most operators. Only Linux has huge ones for
// the asking; elsewhere these functions change nothing.

namespace stimforge {

constexpr std::size_t page_bytes = 4096;

/// For memory that has not been touched yet. A small block is left as it is.
void ask_for_huge_pages(void* block, std::size_t bytes);

/// Has OpenCV do so for its images, as NumPy does for its arrays. It affects every user of this OpenCV in the
/// process, so only a program should call it, at its start.
void use_huge_pages_for_images();

}  // namespace stimforge
