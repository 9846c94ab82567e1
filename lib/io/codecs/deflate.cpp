#include "stimforge/io/codecs/deflate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <queue>
#include <vector>

#include <isa-l/igzip_lib.h>

#include "stimforge/core/simd.hpp"
#include "stimforge/io/byte_order.hpp"

namespace stimforge {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t word = 8;
constexpr std::size_t longest_run = 256;
constexpr int end_of_block = 256;
constexpr int longest_code = 15;
/// The bytes, the end of the block, and the lengths of runs, as RFC 1951 numbers them.
constexpr int symbols = 285;
constexpr std::size_t longest_header = 160;

using Counts = std::array<std::uint64_t, symbols>;

/// Its first bit is its lowest.
struct Code {
  std::uint16_t bits = 0;
  std::uint16_t length = 0;
};
using Codes = std::array<Code, symbols>;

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

/// A symbol covers a quarter of an octave of lengths, and further bits say which is meant.
[[gnu::always_inline]] inline int extra_bits(std::size_t run) { return std::bit_width(run - 3) - 3; }
[[gnu::always_inline]] inline std::size_t run_symbol(std::size_t run) {
  return end_of_block + 1 + 4 * extra_bits(run) + ((run - 3) >> extra_bits(run));
}

/// From a sample of the bytes, so every symbol counts as seen.
Counts count_symbols(std::span<const std::uint8_t> bytes) {
  constexpr std::size_t skipped_words = 6;
  Counts counts;
  counts.fill(1);
  for (std::size_t at = 0; at + word <= bytes.size(); at += word + skipped_words * word) {
    if (const std::size_t run = run_at(bytes, at)) {
      counts[run_symbol(run)] += skipped_words + 1;
      // The word that ends a run is mostly zeros, and is passed over.
      counts[0] += word;
      at += run - word;
    } else {
      for (const std::uint8_t byte : bytes.subspan(at, word)) counts[byte] += skipped_words + 1;
    }
  }
  return counts;
}

/// By Huffman's method. If a code comes out too long, the counts are made more even.
std::array<int, symbols> code_lengths(Counts counts) {
  using Node = std::pair<std::uint64_t, int>;
  std::priority_queue<Node, std::vector<Node>, std::greater<>> rarest;
  for (int symbol = 0; symbol < symbols; ++symbol) rarest.emplace(counts[symbol], symbol);
  constexpr int root = 2 * symbols - 2;
  std::array<int, root + 1> parents{};
  for (int parent = symbols; parent <= root; ++parent) {
    std::uint64_t sum = 0;
    for (int child = 0; child < 2; ++child, rarest.pop()) {
      sum += rarest.top().first;
      parents[rarest.top().second] = parent;
    }
    rarest.emplace(sum, parent);
  }
  std::array<int, root + 1> depths{};
  for (int node = root - 1; node >= 0; --node) depths[node] = depths[parents[node]] + 1;
  if (const int excess = std::ranges::max(depths) - longest_code; excess > 0) {
    for (std::uint64_t& count : counts) count = (count >> excess) | 1;
    return code_lengths(counts);
  }
  std::array<int, symbols> lengths{};
  std::copy_n(depths.begin(), symbols, lengths.begin());
  return lengths;
}

Code reversed(unsigned number, int length) {
  Code code{0, static_cast<std::uint16_t>(length)};
  for (int bit = 0; bit < length; ++bit) code.bits = code.bits << 1 | (number >> bit & 1);
  return code;
}

/// Codes count upwards, by length and then by symbol.
Codes codes_of(const std::array<int, symbols>& lengths) {
  Codes codes;
  unsigned next = 0;
  for (int length = 1; length <= longest_code; ++length, next *= 2) {
    for (int symbol = 0; symbol < symbols; ++symbol) {
      if (lengths[symbol] == length) codes[symbol] = reversed(next++, length);
    }
  }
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
  [[gnu::always_inline]] void add(Code code) { add(code.bits, code.length); }
  /// Leaves room for 56 more bits.
  [[gnu::always_inline]] void flush() {
    std::memcpy(out, &pending, word);
    out += count / 8;
    pending >>= count & ~7U;
    count %= 8;
  }
};

/// Of one last block with two distances, in which the length of each code is written in four bits.
void write_header(const Codes& codes, BitWriter& writer) {
  constexpr int length_symbols = 19;
  writer.add(0b101, 3);
  writer.add(symbols - 257, 5);
  writer.add(1, 5);
  writer.add(length_symbols - 4, 4);
  writer.flush();
  // The first three would repeat a length, and go unused.
  for (int i = 0; i < length_symbols; ++i, writer.flush()) writer.add(i < 3 ? 0 : 4, 3);
  for (int i = 0; i < symbols + 2; ++i, writer.flush())
    writer.add(reversed(i < symbols ? codes[i].length : 1, 4));
}

STIMFORGE_VECTORISED char* write_block(std::span<const std::uint8_t> bytes, const Codes& codes,
                                       BitWriter writer) {
  std::size_t at = 0;
  while (at + word <= bytes.size()) {
    if (const std::size_t run = run_at(bytes, at)) {
      writer.add(codes[run_symbol(run)]);
      // The distance is always 1, whose code is one zero bit.
      writer.add((run - 3) & ((1U << extra_bits(run)) - 1), extra_bits(run) + 1);
      writer.flush();
      at += run;
      continue;
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < word; ++i) {
      writer.add(codes[bytes[at + i]]);
      if (i % 3 == 2 || i == word - 1) writer.flush();
    }
    at += word;
  }
  for (; at <= bytes.size(); ++at) {
    writer.add(codes[at < bytes.size() ? bytes[at] : end_of_block]);
    writer.flush();
  }
  return writer.out + (writer.count > 0 ? 1 : 0);
}

}  // namespace

std::string deflate_differences(std::span<const std::uint8_t> bytes) {
  const auto buffer = std::make_unique_for_overwrite<char[]>(
      longest_header + (bytes.size() + 1) * longest_code / 8 + 3 * word);
  constexpr std::string_view zlib_header = "\x78\x01";
  BitWriter writer{buffer.get() + zlib_header.copy(buffer.get(), zlib_header.size())};
  const Codes codes = codes_of(code_lengths(count_symbols(bytes)));
  write_header(codes, writer);
  char* end = write_block(bytes, codes, writer);
  const std::uint32_t checksum = isal_adler32(1, bytes.data(), bytes.size());
  end += to_big_endian(checksum).copy(end, sizeof checksum);
  return {buffer.get(), end};
}

}  // namespace stimforge
