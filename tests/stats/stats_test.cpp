#include <algorithm>

#include "samples.hpp"
#include "stimforge/stats/correlation.hpp"
#include "stimforge/stats/curves.hpp"
#include "stimforge/stats/hypothesis.hpp"
#include "stimforge/stats/resampling.hpp"
#include "stimforge/stats/signature.hpp"
#include "support/about.hpp"
#include "support/checks.hpp"

namespace stimforge::analysis {

using test::about;

TEST_CASE("a correlation with counts is that of the repeated pairs") {
  const Values a = {1, 4, undefined, 2, 9, 3};
  const Values b = {2, 3, 5, undefined, 7, 1};
  const Indices drawn = {0, 0, 0, 1, 2, 3, 5, 5};
  CHECK(correlate_counted(a, b, Values{3, 1, 1, 1, 0, 2}) ==
        about(correlate(pick(a, drawn), pick(b, drawn))));
  CHECK(!defined(correlate_counted(a, b, Values{1, 1, 5, 5, 0, 0})));
  CHECK(!defined(correlate_counted(Values(6, 0.1), b, Values(6, 1))));
}

TEST_CASE("a correlation without variance or pairs is undefined, never 0") {
  CHECK(!defined(correlate(Values{0.1 + 0.2, 0.3, 0.3}, Values{1, 2, 4})));
  CHECK(!defined(correlate(Values{1, 2, undefined}, Values{1, 2, 4})));
  CHECK(correlate(Values{1, 2, 3, undefined}, Values{2, 4, 6, 0}) == about(1));
  CHECK(!defined(correct_for_noise(0.5, 0, 0.8)));
  CHECK(!defined(correct_for_noise(0.5, -0.2, -0.8)));
  CHECK(correct_for_noise(0.9, 0.7, 0.7) > 1);
  CHECK(correlation_p(1, 10) == 0);
}

TEST_CASE("a categorical control removes each level's mean") {
  const Factor kind = in_turn(200, 10);
  const Values effect = pick(normals(10, Random(1)), kind.codes);
  const Values a = mix(1, effect, 1, normals(200, Random(2)));
  const Values b = mix(1, effect, 1, normals(200, Random(3)));
  const auto within = [&](const Values& values) {
    return mix(1, values, -1, pick(kind.means(values), kind.codes));
  };
  CHECK(partial_correlation(a, b, kind.indicators()) == about(correlate(within(a), within(b))));
  CHECK(!defined(partial_correlation(a, b, {a})));
}

TEST_CASE("normal samples get a t test and others a rank test") {
  const Values a = normals(60, Random(1));
  const Values b = normals(60, Random(2));
  Values skewed = b;
  for (double& value : skewed) value = std::exp(2 * value);
  const auto name = [&](const Values& other, TestOptions options) {
    return normality_gated_test(a, other, options, Random(0)).test.name;
  };
  CHECK(name(b, {}) == "unpaired t");
  CHECK(name(b, {.paired = true}) == "paired t");
  CHECK(name(b, {.welch = true}) == "Welch t");
  CHECK(name(skewed, {}) == "rank sum");
  CHECK(name(skewed, {.paired = true}) == "signed rank");

  const Values ceiling(20, 1.0);
  CHECK(!defined(normality_gated_test(ceiling, ceiling, {}, Random(0)).test.p));
  CHECK(!defined(normality_gated_test(ceiling, ceiling, {.paired = true}, Random(0)).test.p));
}

TEST_CASE("Lilliefors' p is uniform for normal samples") {
  for (const int size : {10, 133, 1000}) {
    Values p(1000);
    for (std::size_t i = 0; i < p.size(); ++i)
      p[i] = lilliefors(normals(size, Random(size).stream(i)), Random(0)).p;
    for (const double share : {0.05, 0.18, 0.5})
      CHECK(std::abs(quantile(p, share) - share) < 3.5 * std::sqrt(share * (1 - share) / p.size()));
  }
}

TEST_CASE("equal fractions tie, and Holm's correction never falls") {
  CHECK(mid_ranks(Values{0.1 + 0.2, 0.3, 0.1}).ranks == Values{2.5, 2.5, 1});
  CHECK(signed_rank_test(Values{0.1 + 0.2, 1, 2, 3}, Values{0.3, 0, 0, 0}).p == about(2.0 / 8));
  const Values corrected = holm(Values{0.04, 0.01, undefined, 0.03});
  CHECK(corrected[1] == about(0.03));
  CHECK(corrected[3] == about(0.06));
  CHECK(corrected[0] == about(0.06));
  CHECK(!defined(corrected[2]));
}

TEST_CASE("each form's parameters are recovered") {
  for (const auto& [form, parameters] :
       std::vector<std::pair<Form, Values>>{{Form::logarithm, {0.5, 0.04}},
                                            {Form::hyperbola, {0.7, 12}},
                                            {Form::logistic, {0.6, 0.15, 9}},
                                            {Form::exponential, {0.51, 0.026}},
                                            {Form::anchored, {0.02, 15, 4}},
                                            {Form::product, {0.4, 0.03, 0.1}},
                                            {Form::plain, {0.5, 0.013}}}) {
    const Curve truth{form, parameters, {}};
    std::vector<CurvePoint> points = {{5, undefined, 10}};
    for (const double x : {1, 2, 4, 8, 16, 32, 64}) {
      for (const double m : {10, 30, 90}) points.push_back({x, truth.at(x, m), m});
    }
    const Curve fitted = fit_curve(truth.form, points);
    CHECK(fitted.converged);
    for (std::size_t i = 0; i < truth.parameters.size(); ++i)
      CHECK(fitted.parameters[i] == about(truth.parameters[i]));
    CHECK(fitted.x_reaching(truth.at(20, 30), 30) == about(20));
  }
}

TEST_CASE("an extrapolation says when it has nothing to stand on") {
  CHECK(!defined(fit_curve(Form::logarithm, {{4, 0.6}, {4, 0.7}}).at(8)));
  CHECK(!defined(fit_curve(Form::logarithm, {{2, 0.7}, {4, 0.6}}).x_reaching(0.9)));
  CHECK(!defined(fit_curve(Form::hyperbola, {{1, 0.01}, {2, 0.02}, {4, 0.04}}).limit()));
  const Prediction far = fit_curve(Form::logarithm, {{2, 0.6}, {4, 0.8}}).predict_share(400);
  CHECK(far.capped);
  CHECK(far.value == 1);
  CHECK(far.times_x == 100);
}

TEST_CASE("subsets are listed in full when they are few") {
  CHECK(subsets(5, 2, 10, Random(0)).size() == 10);
  CHECK(subsets(5, 2, 10, Random(0)) == subsets(5, 2, 20, Random(1)));
  CHECK(subsets(300, 150, 20, Random(0)).size() == 20);
}

TEST_CASE("one split whose halves disagree cannot swamp a reliability") {
  const Values rising = {1, 2, 3};
  const Signature signature{rising, {{rising, rising}, {rising, rising}, {rising, {3, 2.1, 1}}}};
  CHECK(reliability(signature) == about(1.0 / 3));
  CHECK(spearman_brown(-0.2) == about(-0.5));
  CHECK(!defined(spearman_brown(undefined)));
}

}  // namespace stimforge::analysis
