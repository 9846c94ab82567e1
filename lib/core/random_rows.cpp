#include "stimforge/core/random_rows.hpp"

#include <algorithm>
#include <numbers>
#include <tuple>

#include <Random123/threefry.h>

#include "stimforge/core/box_muller.hpp"
#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

constexpr int counters = 32;
constexpr int words = 4 * counters;
/// Each word makes two values.
constexpr std::size_t batch = std::size_t{2} * words;

/// Threefry needs no wide products, so many counters go through it in one vector. Its authors show that 12
/// rounds pass every test of BigCrush.
[[gnu::always_inline]] inline std::array<std::uint32_t, words> draw(const threefry4x32_key_t key,
                                                                    std::uint32_t first) {
  std::array<std::uint32_t, words> drawn;
  for (int i = 0; i < counters; ++i) {
    const threefry4x32_ctr_t block = threefry4x32_R(13, {{first + i, 0, 0, 0}}, key);
    drawn[i] = block.v[0];
    drawn[counters + i] = block.v[1];
    drawn[2 * counters + i] = block.v[2];
    drawn[3 * counters + i] = block.v[3];
  }
  return drawn;
}

/// The middle of one of 2^Bits steps from 0 to 1.
template <int Bits>
[[gnu::always_inline]] inline float share_of(std::uint32_t bits) {
  return (static_cast<float>(static_cast<int>(bits & ((1U << Bits) - 1))) + 0.5F) * (1.0F / (1U << Bits));
}

STIMFORGE_VECTORISED void uniform_batch(const threefry4x32_key_t& key, std::uint32_t first,
                                        float* __restrict values) {
  const auto drawn = draw(key, first);
  for (int i = 0; i < words; ++i) {
    values[i] = 2 * share_of<16>(drawn[i]) - 1;
    values[words + i] = 2 * share_of<16>(drawn[i] >> 16) - 1;
  }
}

STIMFORGE_VECTORISED void gaussian_batch(const threefry4x32_key_t& key, std::uint32_t first,
                                         float* __restrict values) {
  const auto drawn = draw(key, first);
  for (int i = 0; i < words; ++i) {
    std::tie(values[i], values[words + i]) = box_muller(
        std::numbers::ln2_v<float> * fast_log2(share_of<20>(drawn[i])), share_of<12>(drawn[i] >> 20));
  }
}

void fill(Random& random, std::span<float> values, decltype(uniform_batch)& make_batch) {
  threefry4x32_key_t key;
  for (std::uint32_t& word : key.v) word = static_cast<std::uint32_t>(random.bits());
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
