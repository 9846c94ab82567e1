#include "stimforge/core/random_rows.hpp"

#include <algorithm>

#include <Random123/threefry.h>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

constexpr int counters = 16;
constexpr std::size_t batch = std::size_t{8} * counters;

/// Threefry needs no wide products, so sixteen counters go through it in one vector.
STIMFORGE_VECTORISED void draw_batch(const threefry4x32_key_t key, std::uint32_t first,
                                     float* __restrict values) {
  const auto uniform = [](std::uint32_t bits) {
    return (static_cast<float>(static_cast<int>(bits)) - 32767.5F) * 0x1p-15F;
  };
#pragma omp simd
  for (int i = 0; i < counters; ++i) {
    const threefry4x32_ctr_t words = threefry4x32_R(13, {{first + i, 0, 0, 0}}, key);
#pragma GCC unroll 4
    for (int word = 0; word < 4; ++word) {
      values[2 * word * counters + i] = uniform(words.v[word] >> 16);
      values[(2 * word + 1) * counters + i] = uniform(words.v[word] & 0xFFFF);
    }
  }
}

}  // namespace

void fill_uniform(Random random, std::span<float> values) {
  threefry4x32_key_t key;
  for (std::uint32_t& word : key.v) word = static_cast<std::uint32_t>(random.bits());
  std::uint32_t counter = 0;
  for (; values.size() >= batch; values = values.subspan(batch), counter += counters)
    draw_batch(key, counter, values.data());
  if (values.empty()) return;
  std::array<float, batch> rest{};
  draw_batch(key, counter, rest.data());
  std::copy_n(rest.begin(), values.size(), values.begin());
}

}  // namespace stimforge
