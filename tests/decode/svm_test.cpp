#include "simulation.hpp"
#include "stimforge/decode/calibration.hpp"
#include "stimforge/decode/decoder.hpp"
#include "stimforge/decode/scaler.hpp"
#include "stimforge/decode/svm_solver.hpp"
#include "stimforge/stats/correlation.hpp"
#include "support/checks.hpp"

namespace stimforge::analysis {
namespace {

Decoding decode_once(const Labels& labels, const Matrix& features, Rule rule, std::uint64_t seed = 0) {
  return Decoder(labels, {.rule = rule, .repetitions = 1}, Random(seed)).decode(features);
}

/// The two-choice accuracy of one who knows each row's distance from every category's true mean.
double ideal_accuracy(const Matrix& features, const Matrix& means, const Factor& category) {
  Matrix nearness = times_transposed(features, means);
  nearness.rowwise() -= means.rowwise().squaredNorm().transpose() / 2;
  return mean(row_means(pair_accuracy(nearness, category.codes, Rule::hard)));
}

}  // namespace

TEST_CASE("both solvers reach the optimum, with useless, repeated or separating features and at any cost") {
  constexpr int rows = 150;
  for (const int columns : {3, 25, 140}) {
    for (const double signal : {0.0, 0.5, 6.0}) {
      Matrix features = noise(rows, columns, columns);
      for (int i = 0; i < rows; i += 5) features(i, 0) += 2 * signal;
      features.col(1) = features.col(0);
      features.row(1) = features.row(0);
      features = standardised(std::move(features));
      for (const double cost : {1e-4, 0.01, 1.0, 100.0}) {
        CAPTURE(fmt::format("{} columns, signal {}, cost {}", columns, signal, cost));
        RowVector stakes(rows);
        for (int i = 0; i < rows; ++i) stakes[i] = i % 7 == 6 ? 0 : i % 5 == 0 ? 3 * cost : -2 * cost;
        const Values exact =
            exact_decisions(features, Values(stakes.begin(), stakes.end()), RowVector::Zero(columns + 1));

        // At the optimum the rows' pulls cancel, and the weights are the sum of the rows times their pulls.
        const auto decisions = RowVector::Map(exact.data(), rows);
        const RowVector pulls = stakes.array() * (1 - stakes.array().sign() * decisions.array()).max(0);
        const RowVector biases = decisions - times(pulls, row_gram(features));
        CHECK(std::abs(pulls.sum()) < 1e-6);
        CHECK(biases.maxCoeff() - biases.minCoeff() < 1e-5);

        const FloatMatrix fast = SvmSolver(features, cost).decisions(stakes.cast<float>(), scoring_tolerance);
        CHECK((fast.cast<double>() - decisions).cwiseAbs().maxCoeff() < 1e-3);
      }
    }
  }
}

TEST_CASE("overlapping categories decode nearly as well as is possible, however many the rows") {
  for (const auto& [rows, columns, spread] : {std::tuple(6000, 80, 0.15), {6000, 3, 0.6}, {25'000, 2, 0.5}}) {
    const Labels labels = crossed_labels(10, rows / 10, 1);
    const Matrix means = spread * noise(10, columns, 0);
    const Matrix features = pick_rows(means, labels.category.codes) + noise(rows, columns, 1);
    const double ideal = ideal_accuracy(features, means, labels.category);
    const Decoding hard = decode_once(labels, features, Rule::hard);
    CAPTURE(columns);
    CHECK(ideal > 0.65);
    CHECK(std::abs(mean(hard.accuracy()) - ideal) < 0.02);
    // The probabilities keep the order of the decision values, and mean what they say.
    CHECK(hard.accuracy() == row_means(pair_accuracy(hard.scores, labels.category.codes, Rule::hard)));
    CHECK(std::abs(hard.scores.rowwise().maxCoeff().mean() - mean(hard.top1)) < 0.05);
  }
}

TEST_CASE("strong noise that all features share hides no signal") {
  const Labels labels = crossed_labels(4, 50, 1);
  const Matrix plain = 0.4 * patterns(labels.category, 40, 0) + noise(200, 40, 1);
  const Matrix swamped = plain + 30 * times(noise(200, 3, 2), noise(3, 40, 3));
  const auto accuracy = [&](const Matrix& x) { return mean(decode_once(labels, x, Rule::hard).accuracy()); };
  CHECK(accuracy(plain) > 0.9);
  CHECK(accuracy(swamped) > 0.85);
}

TEST_CASE("useless features score chance, though the sources do not fill the folds evenly") {
  for (const auto& [categories, columns, studies] : {std::tuple(10, 3, 200), {10, 300, 200}, {2, 30, 1000}}) {
    const Labels labels = crossed_labels(categories, 6, 1);
    for (const Rule rule : {Rule::hard, Rule::ratio}) {
      Values accuracies(studies);
      for (int seed = 0; seed < studies; ++seed)
        accuracies[seed] =
            mean(decode_once(labels, noise(labels.size(), columns, seed), rule, seed).accuracy());
      CAPTURE(fmt::format("{} categories, {} columns: {}", categories, columns, mean(accuracies)));
      CHECK(std::abs(mean(accuracies) - 0.5) < 0.015);
    }
  }
}

TEST_CASE("a rare category is decoded as well as a common one") {
  Labels labels = crossed_labels(10, 10, 1);
  labels.category.names.resize(2);
  for (int& code : labels.category.codes) code = code == 0 ? 0 : 1;
  for (const auto& [columns, spread] : {std::pair(5, 0.0), {5, 0.5}, {500, 0.0}, {500, 0.12}}) {
    RunningMean gap;
    for (int seed = 0; seed < 60; ++seed) {
      const Matrix features =
          spread * patterns(labels.category, columns, seed) + noise(100, columns, 100 + seed);
      const Values accuracy =
          labels.category.means(decode_once(labels, features, Rule::hard, seed).accuracy());
      gap.add(accuracy[1] - accuracy[0]);
    }
    CAPTURE(fmt::format("{} columns, spread {}", columns, spread));
    CHECK(std::abs(gap.value()) < 0.12);
  }
}

TEST_CASE("no probability depends on a category in its own fold") {
  Labels labels = crossed_labels(3, 10, 2);
  labels.folds = draw_folds(labels, 5, Random(0));
  const Matrix features = 0.5 * patterns(labels.category, 8, 0) + noise(60, 8, 1);
  const Indices tested = hold_out(labels.folds, 0).test;
  const auto scores = [&] { return pick_rows(decode_once(labels, features, Rule::ratio).scores, tested); };
  const Matrix before = scores();
  for (const int row : tested) labels.category.codes[row] = (labels.category.codes[row] + 1) % 3;
  CHECK((scores() - before).cwiseAbs().maxCoeff() < 1e-3);
}

TEST_CASE("the slope is the one that made the categories, and stays positive and finite whatever they are") {
  const Matrix decisions = noise(20'000, 4, 0);
  const Matrix truth = softmax(2.5 * decisions);
  Random random(1);
  Indices drawn(decisions.rows());
  Indices best(decisions.rows());
  for (int row = 0; row < decisions.rows(); ++row) {
    for (double left = random.uniform(); (left -= truth(row, drawn[row])) > 0;) ++drawn[row];
    decisions.row(row).maxCoeff(&best[row]);
  }
  for (const double guess : {1e-3, 1.0, 1e3}) {
    CHECK(std::abs(fit_slope(decisions, drawn, guess) - 2.5) < 0.06);
    const double reversed = fit_slope(-decisions, drawn, guess);
    CHECK((reversed > 0 && reversed < 1e-3));
    const double separated = fit_slope(decisions, best, guess);
    CHECK((separated > 10 && separated < 1000));
    CHECK(std::isfinite(fit_slope(0 * decisions, drawn, guess)));
  }
}

TEST_CASE("draws take the repetitions in turn, and their rough machines change no accuracy that matters") {
  const Labels labels = crossed_labels(5, 6, 4);
  const Matrix features = 0.3 * patterns(labels.category, 70, 0) + noise(120, 70, 1);
  const Decoder decoder(labels, {.repetitions = 4}, Random(0));
  const std::vector<Values> whole = decoder.decode(features).by_repetition;
  for (int draw = 0; draw < 3; ++draw) {
    const std::vector<Values> part = decoder.for_draw(draw, 2).decode(features).by_repetition;
    REQUIRE(part.size() == 2);
    for (int i = 0; i < 2; ++i) {
      CHECK(correlate(part[i], whole[(2 * draw + i) % 4]) > 0.999);
      CHECK(std::abs(mean(part[i]) - mean(whole[(2 * draw + i) % 4])) < 0.002);
    }
  }
  CHECK(decoder.for_draw(7, 10).folds().size() == 4);
}

TEST_CASE("constant features, as of a silent site, give even probabilities") {
  const Labels labels = crossed_labels(4, 6, 2);
  const Matrix scores = decode_once(labels, Matrix::Constant(48, 3, 7), Rule::ratio).scores;
  CHECK((scores.array() - 0.25).abs().maxCoeff() < 1e-3);
}

}  // namespace stimforge::analysis
