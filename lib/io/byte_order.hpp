#pragma once

#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>

namespace stimforge {

/// Of up to four bytes, the most significant first.
template <typename Iterator>
std::uint32_t number_from_bytes(const Iterator& first, const Iterator& end) {
  return std::accumulate(first, end, std::uint32_t{0},
                         [](std::uint32_t value, unsigned char byte) { return value << 8 | byte; });
}

inline std::uint32_t from_big_endian(std::string_view bytes) {
  return number_from_bytes(bytes.begin(), bytes.end());
}
inline std::uint32_t from_little_endian(std::string_view bytes) {
  return number_from_bytes(bytes.rbegin(), bytes.rend());
}

inline std::string to_big_endian(std::uint32_t value) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(value >> shift);
  return bytes;
}

}  // namespace stimforge
