#pragma once

namespace stimforge {

/// Has OpenCV ask for huge pages for large images, as NumPy does, and keep up to 256 MB of the largest for
/// use again. Faulting in memory takes longer than most operators. It affects every user of this OpenCV in
/// the process, so only the front ends call it, at their start.
void use_huge_pages_for_images();

}  // namespace stimforge
