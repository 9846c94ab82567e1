#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace stimforge {

/// A zlib stream of filtered pixels. Photos' row differences hardly ever repeat, except as runs of zeros,
/// so searching for matches, which is most of any library's time, is left out. The same bytes always give the
/// same stream, which ISA-L's own compressor does not.
std::string deflate_differences(std::span<const std::uint8_t> bytes);

}  // namespace stimforge
