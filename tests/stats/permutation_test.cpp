#include "stimforge/stats/permutation.hpp"

#include <algorithm>

#include <doctest/doctest.h>

#include "stimforge/stats/neighbours.hpp"
#include "support/about.hpp"

namespace stimforge::analysis {
namespace {

using test::about;

Matrix noise(int rows, int columns, Random random) {
  Matrix values(rows, columns);
  for (double& value : values.reshaped()) value = random.normal();
  return values;
}

Factor groups_of(const Indices& sizes) {
  std::vector<std::string> names;
  for (std::size_t group = 0; group < sizes.size(); ++group)
    names.insert(names.end(), sizes[group], std::to_string(group));
  return make_factor(names);
}

}  // namespace

TEST_CASE("the analysis of variance agrees with SciPy's f_oneway") {
  Matrix values(9, 1);
  values << 1, 2, 4, 3, 5, 6, 9, 7, 8;
  const Factor groups = groups_of({3, 4, 2});
  const OneWay analysis(values, groups);
  const double explained = analysis.explained(groups.codes)[0];
  CHECK(explained == about(0.60138889));
  CHECK(std::exp(-analysis.surprise(explained)) == about(0.06333565));
}

TEST_CASE("groupings count groups of one size as interchangeable") {
  CHECK(groupings(groups_of({5, 5})) == 126);
  CHECK(groupings(groups_of({3, 3, 3})) == 280);
  CHECK(groupings(groups_of({2, 3})) == 10);
  CHECK(groupings(groups_of({1, 1, 1})) == 1);
  CHECK(groupings(groups_of({40})) == 1);
}

TEST_CASE("a family of skewed, dependent tests raises false alarms at its stated rate") {
  constexpr int families = 400;
  const Factor groups = groups_of({4, 6, 10});
  int alarms = 0;
  for (int family = 0; family < families; ++family) {
    const Random random(family);
    FamilyNull null;
    double observed = 0;
    for (int version = 0; version < 3; ++version) {
      const Matrix values = noise(20, 5, random) + noise(20, 5, random.stream(version));
      const OneWay analysis(values.array().exp(), groups);
      const Values statistics =
          under_shuffles(groups.codes, 39, random.stream("shuffles"),
                         [&](const Indices& codes) { return std::ranges::max(analysis.explained(codes)); });
      observed = std::max(observed, statistics.front());
      null.add(statistics);
    }
    alarms += null.p(observed) <= 0.1 ? 1 : 0;
  }
  CHECK(std::abs(alarms - families / 10) < 18);
}

TEST_CASE("the nearest earlier row is the one that a plain search finds") {
  const Matrix rows = noise(300, 6, Random(0));
  const std::vector<Neighbour> nearest = nearest_earlier_rows(rows, 2);
  for (int i = 0; i < rows.rows(); ++i) {
    Neighbour best;
    for (int j = 0; j < i; ++j) {
      const RowVector products = rows.row(i).cwiseProduct(rows.row(j));
      const double overlap = products.head(4).sum() + std::abs(products.tail(2).sum());
      if (overlap > best.overlap) best = {j, overlap};
    }
    CHECK(nearest[i].row == best.row);
  }
}

}  // namespace stimforge::analysis
