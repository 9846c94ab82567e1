#include "stimforge/io/codecs/deflate.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <memory>

#include <isa-l/igzip_lib.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/io/byte_order.hpp"

namespace stimforge {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t word = 8;
constexpr std::size_t longest_run = 256;
constexpr int end_of_block = 256;
constexpr int longest_code = 15;

[[gnu::always_inline]] inline bool is_zero_word(const std::uint8_t* bytes) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes, word);
  return value == 0;
}

/// How many bytes from `at` are whole words of zeros that can repeat the byte before.
[[gnu::always_inline]] inline std::size_t run_at(std::span<const std::uint8_t> bytes, std::size_t at) {
  std::size_t run = 0;
  if (!is_zero_word(&bytes[at]) || at == 0 || bytes[at - 1] != 0) return 0;
  while (run < longest_run && at + run + word <= bytes.size() && is_zero_word(&bytes[at + run])) run += word;
  return run;
}

/// From a sample of the bytes. ISA-L gives every symbol a code, seen or not.
std::unique_ptr<isal_hufftables> make_codes(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t skipped_words = 6;
  constexpr int longest_run_symbol = 284;
  const auto counts = std::make_unique<isal_huff_histogram>();
  for (std::size_t at = 0; at + word <= bytes.size(); at += word + skipped_words * word) {
    if (const std::size_t run = run_at(bytes, at)) {
      // A length symbol covers a quarter of an octave.
      const int octave = std::bit_width(run - 3) - 3;
      ++counts->lit_len_histogram[std::min<int>(257 + 4 * octave + static_cast<int>((run - 3) >> octave),
                                                longest_run_symbol)];
      ++counts->dist_histogram[0];
      at += run - word;
    } else {
      for (const std::uint8_t byte : bytes.subspan(at, word)) ++counts->lit_len_histogram[byte];
    }
  }
  auto codes = std::make_unique<isal_hufftables>();
  if (isal_create_hufftables(codes.get(), counts.get()) != 0) fail("cannot make Huffman codes");
  return codes;
}

struct BitWriter {
  char* out;
  std::uint64_t pending = 0;
  unsigned count = 0;

  [[gnu::always_inline]] void add(std::uint64_t bits, unsigned length) {
    pending |= bits << count;
    count += length;
  }
  /// ISA-L keeps a match's code above its length, which takes five bits.
  [[gnu::always_inline]] void add_packed(std::uint32_t entry) { add(entry >> 5, entry & 31); }
  /// Leaves room for 56 more bits.
  [[gnu::always_inline]] void flush() {
    std::memcpy(out, &pending, word);
    out += count / 8;
    pending >>= count & ~7U;
    count %= 8;
  }
};

STIMFORGE_VECTORISED char* write_block(std::span<const std::uint8_t> bytes, const isal_hufftables& codes,
                                       char* out) {
  std::memcpy(out, codes.deflate_hdr, codes.deflate_hdr_count);
  BitWriter writer{out + codes.deflate_hdr_count};
  writer.add(codes.deflate_hdr[codes.deflate_hdr_count] & ((1U << codes.deflate_hdr_extra_bits) - 1),
             codes.deflate_hdr_extra_bits);
  const auto add_symbol = [&](int symbol) __attribute__((always_inline)) {
    writer.add(codes.lit_table[symbol], codes.lit_table_sizes[symbol]);
  };
  std::size_t at = 0;
  while (at + word <= bytes.size()) {
    if (const std::size_t run = run_at(bytes, at)) {
      writer.add_packed(codes.len_table[run - 3]);
      writer.add_packed(codes.dist_table[0]);
      writer.flush();
      at += run;
      continue;
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < word; ++i) {
      add_symbol(bytes[at + i]);
      if (i % 3 == 2 || i == word - 1) writer.flush();
    }
    at += word;
  }
  for (; at <= bytes.size(); ++at) {
    add_symbol(at < bytes.size() ? bytes[at] : end_of_block);
    writer.flush();
  }
  return writer.out + (writer.count > 0 ? 1 : 0);
}

}  // namespace

std::string deflate_differences(std::span<const std::uint8_t> bytes) {
  const auto buffer = std::make_unique_for_overwrite<char[]>(
      ISAL_DEF_MAX_HDR_SIZE + (bytes.size() + 1) * longest_code / 8 + 3 * word);
  constexpr std::string_view zlib_header = "\x78\x01";
  char* end = write_block(bytes, *make_codes(bytes),
                          buffer.get() + zlib_header.copy(buffer.get(), zlib_header.size()));
  const std::uint32_t checksum = isal_adler32(1, bytes.data(), bytes.size());
  end += to_big_endian(checksum).copy(end, sizeof checksum);
  return {buffer.get(), end};
}

}  // namespace stimforge
