#pragma once

#include <array>
#include <cstdint>
#include <iterator>
#include <span>
#include <string_view>
#include <utility>

namespace stimforge {

/// A counter-based random stream (Philox 4x64) with our own distributions, since the standard library's
/// differ between compilers. Streams are addressed by name, so scheduling cannot change a result.
class Random {
 public:
  explicit Random(std::uint64_t seed) : key_{seed, 0} {}

  /// An independent stream that depends on this one's address alone, not on what was drawn from it.
  [[nodiscard]] Random stream(std::string_view name) const;
  [[nodiscard]] Random stream(std::uint64_t index) const;

  std::uint64_t bits();
  /// In [0, 1).
  double uniform();
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// In [0, count), without bias.
  std::uint64_t below(std::uint64_t count);
  double normal();
  /// Standard normal values, far faster than one at a time.
  void fill_normal(std::span<float> values);

  template <typename Range>
  void shuffle(Range& items) {
    for (std::size_t left = std::size(items); left > 1; --left) {
      using std::swap;
      swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  [[nodiscard]] Random derive(std::uint64_t word, std::uint64_t domain) const;

  std::array<std::uint64_t, 2> key_;
  std::uint64_t counter_ = 0;
  std::array<std::uint64_t, 4> block_{};
  std::size_t unread_ = 0;
};

}  // namespace stimforge
