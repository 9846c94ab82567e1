#include "stimforge/core/random_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>
#include <tuple>

#include "stimforge/core/box_muller.hpp"
#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

constexpr int counters = 32;
constexpr int words = 4 * counters;
/// Each word makes two values.
constexpr std::size_t batch = std::size_t{2} * words;

/// Four random words, and then a fifth that Threefry derives from them.
using Key = std::array<std::uint32_t, 5>;

/// Threefry 4x32 (Salmon et al., 2011) needs no wide products, so many counters go through it in one vector.
/// Its authors show that 12 rounds pass every test of BigCrush.
[[gnu::always_inline]] inline std::array<std::uint32_t, words> draw(const Key key, std::uint32_t first) {
  constexpr int rounds = 13;
  constexpr std::array<std::array<int, 2>, 8> turns = {
      {{10, 26}, {11, 21}, {13, 27}, {23, 5}, {6, 20}, {17, 11}, {25, 10}, {18, 20}}};
  std::array<std::uint32_t, words> drawn;
  for (int i = 0; i < counters; ++i) {
    std::array<std::uint32_t, 4> block = {first + i + key[0], key[1], key[2], key[3]};
#pragma GCC unroll 13
    for (int round = 0; round < rounds; ++round) {
      const int one = round % 2 == 0 ? 1 : 3;
      const int other = 4 - one;
      block[0] += block[one];
      block[one] = std::rotl(block[one], turns[round % 8][0]) ^ block[0];
      block[2] += block[other];
      block[other] = std::rotl(block[other], turns[round % 8][1]) ^ block[2];
      if (round % 4 != 3) continue;
      const int injection = round / 4 + 1;
      for (int word = 0; word < 4; ++word) block[word] += key[(injection + word) % 5];
      block[3] += injection;
    }
    for (int word = 0; word < 4; ++word) drawn[word * counters + i] = block[word];
  }
  return drawn;
}

/// The middle of one of 2^Bits steps from 0 to 1.
template <int Bits>
[[gnu::always_inline]] inline float share_of(std::uint32_t bits) {
  return (static_cast<float>(static_cast<int>(bits & ((1U << Bits) - 1))) + 0.5F) * (1.0F / (1U << Bits));
}

STIMFORGE_VECTORISED void uniform_batch(const Key& key, std::uint32_t first, float* __restrict values) {
  const auto drawn = draw(key, first);
  for (int i = 0; i < words; ++i) {
    values[i] = 2 * share_of<16>(drawn[i]) - 1;
    values[words + i] = 2 * share_of<16>(drawn[i] >> 16) - 1;
  }
}

STIMFORGE_VECTORISED void gaussian_batch(const Key& key, std::uint32_t first, float* __restrict values) {
  const auto drawn = draw(key, first);
  for (int i = 0; i < words; ++i) {
    std::tie(values[i], values[words + i]) = box_muller(
        std::numbers::ln2_v<float> * fast_log2(share_of<20>(drawn[i])), share_of<12>(drawn[i] >> 20));
  }
}

void fill(Random& random, std::span<float> values, decltype(uniform_batch)& make_batch) {
  Key key{0, 0, 0, 0, 0x1BD11BDA};
  for (std::uint32_t& word : std::span(key).first<4>()) {
    word = static_cast<std::uint32_t>(random.bits());
    key.back() ^= word;
  }
  std::uint32_t counter = 0;
  for (; values.size() >= batch; values = values.subspan(batch), counter += counters)
    make_batch(key, counter, values.data());
  if (values.empty()) return;
  std::array<float, batch> rest;
  make_batch(key, counter, rest.data());
  std::copy_n(rest.begin(), values.size(), values.begin());
}

}  // namespace

void fill_uniform(Random random, std::span<float> values) { fill(random, values, uniform_batch); }
void fill_gaussian(Random random, std::span<float> values) { fill(random, values, gaussian_batch); }

}  // namespace stimforge
