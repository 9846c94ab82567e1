#include "stimforge/io/sha256.hpp"

#include <array>

#include <fmt/ranges.h>
#include <openssl/sha.h>

#include "stimforge/io/shared_library.hpp"

namespace stimforge {
namespace {

struct Crypto : SharedLibrary {
  Crypto() : SharedLibrary(STIMFORGE_LIBRARY_NAME, "hashing files") {}
  STIMFORGE_LOADED(SHA256);
};

}  // namespace

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  static const Crypto crypto;
  crypto.SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace stimforge
