#include "stimforge/io/codecs/deflate.hpp"

#include <bit>
#include <vector>

#include <zlib.h>

#include "stimforge/core/random.hpp"
#include "support/checks.hpp"

namespace stimforge::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

void check_zlib_reads(const Bytes& bytes) {
  const std::string packed = deflate_differences(bytes);
  Bytes unpacked(bytes.size());
  uLongf size = unpacked.size();
  REQUIRE(uncompress(unpacked.data(), &size, reinterpret_cast<const Bytef*>(packed.data()), packed.size()) ==
          Z_OK);
  CHECK(size == bytes.size());
  CHECK(unpacked == bytes);
}

TEST_CASE("zlib reads what is packed, with runs of every length and bytes of any rarity") {
  Random random(0);
  for (std::size_t zeros = 1; zeros < 600; ++zeros) {
    Bytes bytes(zeros + random.below(20));
    for (std::size_t i = zeros; i < bytes.size(); ++i) bytes[i] = random.below(256);
    check_zlib_reads(bytes);
  }
  // Each value is half as common as the last, so unlimited codes would be longer than the format allows.
  Bytes skewed(2'000'000);
  for (std::uint8_t& byte : skewed) byte = 1 + std::countr_zero(random.bits());
  check_zlib_reads(skewed);
  // Only every seventh word is counted, so here all the others get the longest codes.
  for (std::size_t i = 0; i < skewed.size(); ++i)
    skewed[i] = i / 8 % 7 == 0 ? skewed[i] : 100 + random.below(100);
  check_zlib_reads(skewed);
}

}  // namespace
}  // namespace stimforge::test
