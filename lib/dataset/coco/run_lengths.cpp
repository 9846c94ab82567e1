#include "stimforge/dataset/coco/run_lengths.hpp"

#include <algorithm>

#include "stimforge/core/limits.hpp"

namespace stimforge {

RunMask from_run_lengths(const std::vector<std::int64_t>& lengths, cv::Size size) {
  const std::int64_t total = size.area();
  std::vector<RunMask::Run> runs;
  std::int64_t position = 0;
  bool is_object = false;
  for (const std::int64_t length : lengths) {
    if (length < 0) fail("its RLE has a negative run");
    if (length > total - position) fail("its RLE runs past the photo's {} pixels", total);
    const std::int64_t end = position + length;
    while (is_object && position < end) {
      const auto top = static_cast<int>(position % size.height);
      const auto bottom = static_cast<int>(std::min<std::int64_t>(top + end - position, size.height));
      runs.push_back({static_cast<int>(position / size.height), top, bottom});
      position += bottom - top;
    }
    position = end;
    is_object = !is_object;
  }
  if (position != total) fail("its RLE covers only {} of the photo's {} pixels", position, total);
  return RunMask::union_of(std::move(runs));
}

std::vector<std::int64_t> to_run_lengths(const RunMask& mask, cv::Size size) {
  std::vector<std::int64_t> lengths;
  std::int64_t position = 0;
  for (const RunMask::Run& run : mask.runs) {
    const std::int64_t start = std::int64_t{run.x} * size.height + run.top;
    // A run that reaches the bottom goes on at the top of the next column.
    if (lengths.empty() || start > position) lengths.insert(lengths.end(), {start - position, 0});
    lengths.back() += run.bottom - run.top;
    position = start + run.bottom - run.top;
  }
  if (position < size.area()) lengths.push_back(size.area() - position);
  return lengths;
}

// A number is groups of five bits, lowest first, in two's complement. Each character is '0' plus a group,
// plus 32 if another follows. From the fourth on, a number is the difference from the length two before.
std::vector<std::int64_t> unpack_run_lengths(std::string_view packed) {
  constexpr int most_bits = 35;
  std::vector<std::int64_t> lengths;
  std::int64_t value = 0;
  int bits = 0;
  for (const char letter : packed) {
    const int code = letter - '0';
    if (code < 0 || code >= 64 || bits >= most_bits) fail("its RLE string is malformed");
    value += static_cast<std::int64_t>(code % 32) << bits;
    bits += 5;
    if (code >= 32) continue;
    if (code >= 16) value -= std::int64_t{1} << bits;
    if (lengths.size() >= 3) value += lengths[lengths.size() - 2];
    if (value < 0 || value > max_image_pixels) fail("its RLE string has an impossible run");
    lengths.push_back(value);
    value = 0;
    bits = 0;
  }
  if (bits != 0) fail("its RLE string ends inside a number");
  return lengths;
}

std::string pack_run_lengths(const std::vector<std::int64_t>& lengths) {
  std::string packed;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    std::int64_t value = i >= 3 ? lengths[i] - lengths[i - 2] : lengths[i];
    for (; value < -16 || value >= 16; value >>= 5) packed += static_cast<char>('0' + 32 + (value & 31));
    packed += static_cast<char>('0' + (value & 31));
  }
  return packed;
}

}  // namespace stimforge
