#pragma once

namespace stimforge {

/// Has OpenCV ask the kernel for huge pages for large images, as NumPy does. Faulting in small ones takes
/// longer than most operators. It affects the whole process, so it is for a program to call, at its start.
void use_huge_pages_for_images();

}  // namespace stimforge
