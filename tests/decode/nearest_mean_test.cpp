#include "stimforge/decode/nearest_mean.hpp"

#include <doctest/doctest.h>

#include "stimforge/core/random.hpp"
#include "stimforge/stats/distributions.hpp"
#include "support/about.hpp"

namespace stimforge::analysis {

using test::about;

TEST_CASE("the nearest mean leaves each row out of its own category") {
  // 4 is nearer to its category's mean of 2 than to 6.5, but nearer to 6.5 than to the others' mean of 1.
  Matrix features(5, 1);
  features << 0, 2, 4, 6, 7;
  const Factor category = make_factor({"a", "a", "a", "b", "b"});
  CHECK(NearestMean(features, category).accuracy(category.codes) == about((2.0 / 3 + 1) / 2));
}

TEST_CASE("the nearest mean reaches the ideal accuracy through noise that features share") {
  Random random(0);
  Matrix features(4000, 2);
  Factor category{{"a", "b"}, {}};
  for (int row = 0; row < features.rows(); ++row) {
    const double shared = 10 * random.normal();
    features.row(row) << shared + random.normal() + 2 * category.codes.emplace_back(row % 2), shared;
  }
  CHECK(std::abs(NearestMean(features, category).accuracy(category.codes) - normal_cdf(1)) < 0.02);
}

}  // namespace stimforge::analysis
