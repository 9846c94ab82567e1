#pragma once

namespace stimforge {

/// Has OpenCV ask for huge pages for large images, as NumPy does, and keep up to 256 MB of the largest for
/// use again. Faulting in memory takes longer than most operators. It affects the whole process, so it is for
/// a program to call, at its start.
void use_huge_pages_for_images();

}  // namespace stimforge
