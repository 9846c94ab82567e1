#include "stimforge/core/random.hpp"

#include <cmath>
#include <map>
#include <set>
#include <vector>

#include "support/checks.hpp"

namespace stimforge::test {

TEST_CASE("the generator is Philox 4x64-10") {
  // Random123's known-answer vector for a zero counter and key; words are read from the last.
  CHECK(Random(0).bits() == 0x7e68b68aec7ba23bULL);
}

TEST_CASE("a stream depends on its address alone") {
  Random parent(7);
  const std::uint64_t first = parent.stream("a").stream(3).bits();
  parent.bits();
  CHECK(parent.stream("a").stream(3).bits() == first);

  const std::set<std::uint64_t> draws = {first,
                                         parent.stream("a").stream(4).bits(),
                                         parent.stream("ab").bits(),
                                         parent.stream("a").stream("b").bits(),
                                         parent.stream("").bits(),
                                         parent.stream(0).bits(),
                                         Random(8).stream("a").stream(3).bits()};
  CHECK(draws.size() == 7);
}

TEST_CASE("normal values have the moments of a Gaussian and are uncorrelated") {
  std::vector<float> values(400'001);
  Random random(1);
  SUBCASE("in bulk") { random.fill_normal(values); }
  SUBCASE("singly") {
    for (float& value : values) value = static_cast<float>(random.normal());
  }
  const auto mean_product = [&](int power, std::size_t lag) {
    double sum = 0;
    for (std::size_t i = lag; i < values.size(); ++i) sum += std::pow(values[i], power) * values[i - lag];
    return sum / static_cast<double>(values.size());
  };
  CHECK(std::abs(mean_product(0, 0)) < 0.006);
  CHECK(std::abs(mean_product(1, 0) - 1) < 0.01);
  CHECK(std::abs(mean_product(2, 0)) < 0.025);
  CHECK(std::abs(mean_product(3, 0) - 3) < 0.06);
  for (const std::size_t lag : {1, 256, 512}) CHECK(std::abs(mean_product(1, lag)) < 0.006);
}

TEST_CASE("every order of a shuffle is equally likely") {
  Random random(2);
  std::map<std::string, int> counts;
  for (int i = 0; i < 24'000; ++i) {
    std::string letters = "abcd";
    random.shuffle(letters);
    ++counts[letters];
  }
  CHECK(counts.size() == 24);
  for (const auto& entry : counts) CHECK(std::abs(entry.second - 1000) < 130);
}

}  // namespace stimforge::test
