#include "stimforge/core/random.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include <opencv2/core/hal/hal.hpp>

#include "stimforge/core/box_muller.hpp"
#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

// The counter's second word keeps draws and the three kinds of derived key apart.
enum Domain : std::uint64_t { draws, index_key, name_length_key, name_key };

/// Philox 4x64 with ten rounds, from Salmon et al. (2011), "Parallel random numbers: as easy as 1, 2, 3".
std::array<std::uint64_t, 4> philox(std::array<std::uint64_t, 2> key, std::uint64_t word,
                                    std::uint64_t domain) {
  std::array<std::uint64_t, 4> block = {word, domain, 0, 0};
  for (int round = 0; round < 10; ++round) {
    const __uint128_t first = __uint128_t{0xD2E7470EE14C6C93} * block[0];
    const __uint128_t second = __uint128_t{0xCA5A826395121157} * block[2];
    block = {static_cast<std::uint64_t>(second >> 64) ^ block[1] ^ key[0], static_cast<std::uint64_t>(second),
             static_cast<std::uint64_t>(first >> 64) ^ block[3] ^ key[1], static_cast<std::uint64_t>(first)};
    key = {key[0] + 0x9E3779B97F4A7C15, key[1] + 0xBB67AE8584CAA73B};
  }
  return block;
}

STIMFORGE_VECTORISED void to_normal_pairs(const float* logs, const float* turns, int count, float* first,
                                          float* second) {
  for (int i = 0; i < count; ++i) std::tie(first[i], second[i]) = box_muller(logs[i], turns[i]);
}

}  // namespace

Random Random::derive(std::uint64_t word, std::uint64_t domain) const {
  const auto block = philox(key_, word, domain);
  Random derived(0);
  derived.key_ = {block[0], block[1]};
  return derived;
}

Random Random::stream(std::uint64_t index) const { return derive(index, index_key); }

Random Random::stream(std::string_view name) const {
  Random derived = derive(name.size(), name_length_key);
  for (const char letter : name) derived = derived.derive(static_cast<unsigned char>(letter), name_key);
  return derived;
}

std::uint64_t Random::bits() {
  if (unread_ == 0) {
    block_ = philox(key_, counter_++, draws);
    unread_ = block_.size();
  }
  return block_[--unread_];
}

double Random::uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

std::uint64_t Random::below(std::uint64_t count) {
  // Lemire's method: the high half of a product, rejecting the few low halves that would favour a value.
  __uint128_t product = 0;
  std::uint64_t low = 0;
  do {
    product = static_cast<__uint128_t>(bits()) * count;
    low = static_cast<std::uint64_t>(product);
  } while (low < count && low < -count % count);
  return static_cast<std::uint64_t>(product >> 64);
}

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

void Random::fill_normal(std::span<float> values) {
  constexpr std::size_t pairs = 256;
  std::array<float, pairs> logs{};
  std::array<float, pairs> turns{};
  std::array<float, 2 * pairs> normals{};
  for (std::size_t done = 0; done < values.size(); done += normals.size()) {
    for (std::size_t i = 0; i < pairs; ++i) {
      const std::uint64_t word = bits();
      logs[i] = static_cast<float>(static_cast<std::int64_t>(word >> 24) + 1) * 0x1p-40F;
      turns[i] = static_cast<float>(static_cast<std::int32_t>(word & 0xFFFFFF)) * 0x1p-24F;
    }
    cv::hal::log32f(logs.data(), logs.data(), pairs);
    to_normal_pairs(logs.data(), turns.data(), pairs, normals.data(), normals.data() + pairs);
    std::copy_n(normals.begin(), std::min(normals.size(), values.size() - done), values.begin() + done);
  }
}

}  // namespace stimforge
