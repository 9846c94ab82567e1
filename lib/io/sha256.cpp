#include "stimforge/io/sha256.hpp"

#include <array>

#include <fmt/ranges.h>
#include <openssl/sha.h>

namespace stimforge {

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace stimforge
