#include "stimforge/decode/decoder.hpp"

#include <tbb/task_arena.h>

#include "simulation.hpp"
#include "stimforge/decode/projection.hpp"
#include "stimforge/decode/scaler.hpp"
#include "stimforge/decode/svm_primal.hpp"
#include "support/checks.hpp"

namespace stimforge::analysis {
namespace {

using test::check_mentions;
using test::error_of;

constexpr std::array kinds = {DecoderKind::svm, DecoderKind::ridge, DecoderKind::logistic};

double accuracy_of(const Matrix& features, const Labels& labels, DecoderKind kind) {
  return mean(Decoder(labels, {.kind = kind, .repetitions = 1}, Random(0)).decode(features).accuracy());
}

Matrix projected(const Matrix& features, int components) {
  const ValueView cells = cells_of(features);
  const Array array{"x.npy",
                    {static_cast<std::size_t>(features.rows()), static_cast<std::size_t>(features.cols())},
                    Values(cells.begin(), cells.end()),
                    {},
                    {}};
  return stimulus_features(array, Factor{Texts(features.rows()), first_indices(features.rows())}.members(),
                           components, Random(0));
}

}  // namespace

TEST_CASE("folds keep a source together, and are even in size and category") {
  const Labels labels = crossed_labels(10, 6, 10);
  const std::vector<Folds> plans = plan_folds(labels, 5, 10, Random(0));
  CHECK(plans[0] != plans[1]);
  for (const Folds& folds : plans) {
    for (const Indices& versions : labels.source.members())
      CHECK(std::ranges::count(pick(folds, versions), folds[versions[0]]) == 10);
    for (int fold = 0; fold < 5; ++fold) {
      CHECK(std::ranges::count(folds, fold) == 120);
      for (const Indices& members : labels.category.members())
        CHECK(std::ranges::count(pick(folds, members), fold) >= 10);
    }
  }
  Labels given = labels;
  given.folds = plans[0];
  given.folds[1] = (given.folds[1] + 1) % 5;
  check_mentions(error_of([&] { plan_folds(given, 5, 1, Random(0)); }), {"splits the source '0'"});
}

TEST_CASE("merged folds are whole folds, and never gather a category into one") {
  const Labels labels = crossed_labels(5, 24, 2);
  const Folds merged = merge_folds(labels.source.codes, labels.category, 5);
  CHECK(fold_count(merged) == 5);
  for (const Indices& versions : labels.source.members()) CHECK(merged[versions[0]] == merged[versions[1]]);
  for (const Indices& members : labels.category.members())
    CHECK(std::ranges::count(pick(merged, members), 0) >= 8);
  const Folds awkward = {0, 1, 2, 0, 2};
  CHECK(merge_folds(awkward, {{"a", "b"}, {0, 0, 0, 1, 1}}, 2) == awkward);

  const Matrix features = patterns(labels.category, 20, 0) + noise(labels.size(), 20, 1);
  CHECK(mean(Decoder(labels, {.folds = 12, .repetitions = 1}, Random(0)).decode(features).accuracy()) > 0.9);
}

TEST_CASE("shuffled labels decode at chance") {
  for (const DecoderKind kind : kinds) {
    RunningMean shuffled;
    for (int seed = 0; seed < 8; ++seed) {
      Labels labels = crossed_labels(10, 6, 3);
      const Matrix features = patterns(labels.category, 200, seed) + noise(labels.size(), 200, 100 + seed);
      if (seed == 0 && kind != DecoderKind::logistic) CHECK(accuracy_of(features, labels, kind) > 0.95);
      Indices by_source = first_indices(60);
      Random(seed).shuffle(by_source);
      for (int& category : by_source) category %= 10;
      labels.category.codes = pick(by_source, labels.source.codes);
      shuffled.add(accuracy_of(features, labels, kind));
    }
    MESSAGE(decoder_names()[static_cast<int>(kind)], ": ", shuffled.value());
    CHECK(std::abs(shuffled.value() - 0.5) < 0.05);
  }
}

TEST_CASE("features that only identify the source decode at chance, and would not if folds split sources") {
  const Labels labels = crossed_labels(10, 6, 4);
  for (const DecoderKind kind : kinds) {
    RunningMean accuracy;
    for (int seed = 0; seed < 8; ++seed)
      accuracy.add(accuracy_of(patterns(labels.source, 100, seed), labels, kind));
    MESSAGE(decoder_names()[static_cast<int>(kind)], ": ", accuracy.value());
    CHECK(std::abs(accuracy.value() - 0.5) < 0.05);
  }
  Labels leaky = labels;
  leaky.source = make_factor(leaky.ids);
  CHECK(accuracy_of(patterns(labels.source, 100, 0), leaky, DecoderKind::svm) > 0.9);
}

TEST_CASE("constant columns change nothing, and too few sources or a NaN are errors") {
  const Labels labels = crossed_labels(3, 5, 2);
  const Matrix features = patterns(labels.category, 6, 0) + noise(30, 6, 1);
  Matrix padded = Matrix::Constant(30, 8, 0.1);
  padded.leftCols(6) = features;
  for (const DecoderKind kind : kinds)
    CHECK(accuracy_of(padded, labels, kind) == doctest::Approx(accuracy_of(features, labels, kind)));

  for (const DecoderKind kind : kinds) {
    check_mentions(error_of([&] { Decoder(crossed_labels(3, 1, 10), {.kind = kind}, Random(0)); }),
                   {"category '0'", "1 source"});
  }
  check_mentions(error_of([&] { Decoder(crossed_labels(3, 2, 10), {}, Random(0)); }), {"3 folds for Platt"});
  padded(4, 2) = undefined;
  check_mentions(error_of([&] { projected(padded, 4); }), {"x.npy", "row 5, column 3", "NaN"});
}

TEST_CASE("ties are wrong by the hard rule, and even by the ratio rule") {
  const Matrix scores{{0.1 + 0.2, 0.3, 0.1}, {0, 0, 1}};
  CHECK(row_means(pair_accuracy(scores, {0, 0}, Rule::hard)) == Values{0.5, 0});
  CHECK(pair_accuracy(scores, {0, 0}, Rule::ratio)(1, 1) == 0.5);
  CHECK(top1_accuracy(scores, {0, 2}) == Values{0, 1});
}

TEST_CASE("projection has the distribution of a Gaussian matrix's") {
  // Rank-deficient, far from the origin, and both wider and narrower than it is tall.
  for (const int columns : {50, 3000}) {
    Matrix features = times(noise(60, 20, 0), noise(20, columns, 1)).array() + 1e4;
    const int components = columns == 50 ? 40 : 2000;
    const Matrix result = projected(features, components);
    REQUIRE(result.cols() == components);
    const Matrix wanted = row_gram(centred(features));
    const double expected_error =
        std::sqrt((wanted.squaredNorm() + std::pow(wanted.trace(), 2)) / components);
    CHECK((row_gram(result) - wanted).norm() == doctest::Approx(expected_error).epsilon(0.3));
    CHECK(projected(features, 3000) == features);
  }
}

TEST_CASE("a Gram matrix of several tiles is whole") {
  const Matrix features = noise(1100, 3, 0);
  const Indices all = first_indices(1100);
  CHECK((standardised_gram(features, all) - row_gram(Scaler(features, all).apply(features, all))).norm() <
        1e-9);
}

TEST_CASE("the SVM closes its duality gap, with duplicates and from any start") {
  for (const int columns : {2, 30, 400}) {
    Matrix features = noise(120, columns, columns);
    features.row(1) = features.row(0);
    Values targets(120, -1);
    for (int i = 0; i < 120; i += 6) targets[i] = 1;
    const Matrix kernel = row_gram(features);
    for (const Values& start : {Values(), targets}) {
      const Machine machine = solve_svm_dual(kernel, targets, 1, start);
      const Matrix weights = Matrix::Map(machine.weights.data(), 120, 1);
      const Matrix scores = times(kernel, weights);
      double gap = weights.cwiseProduct(scores).sum() - weights.cwiseAbs().sum();
      for (int i = 0; i < 120; ++i) gap += std::max(0.0, 1 - targets[i] * (scores(i, 0) + machine.bias));
      CHECK(std::abs(weights.sum()) < 1e-9);
      CHECK(std::abs(gap) < 1e-3);
    }
  }
}

TEST_CASE("the primal SVM is the dual one, with useless, repeated or separating features and at any cost") {
  constexpr int rows = 150;
  Values targets(rows, -1);
  for (int i = 0; i < rows; i += 5) targets[i] = 1;
  for (const int columns : {1, 4, 25}) {
    for (const double signal : {0.0, 0.5, 6.0}) {
      Matrix features = noise(rows, columns + 2, columns);
      for (int i = 0; i < rows; ++i) features(i, 0) += signal * targets[i];
      features.col(1) = features.col(0);
      features.col(2).setZero();
      features.row(1) = features.row(0);
      const Matrix kernel = row_gram(features);
      for (const double cost : {1e-4, 1.0, 100.0}) {
        CAPTURE(fmt::format("{} columns, signal {}, cost {}", columns, signal, cost));
        const auto decisions = [](const Matrix& data, const Machine& machine) {
          return Matrix(times(data, Matrix::Map(machine.weights.data(), data.cols(), 1)).array() +
                        machine.bias);
        };
        const Matrix primal = decisions(features, solve_svm_primal(features, targets, cost));
        CHECK((primal - decisions(kernel, solve_svm_dual(kernel, targets, cost))).cwiseAbs().maxCoeff() <
              1e-3);
      }
    }
  }
}

TEST_CASE("many stimuli decode alike whichever solver their number of features selects") {
  const Labels labels = crossed_labels(2, 100, 5);
  const Matrix few = patterns(labels.category, 4, 0) + noise(labels.size(), 4, 1);
  Matrix padded = Matrix::Zero(few.rows(), 200);
  padded.leftCols(4) = few;
  const Decoder decoder(labels, {.folds = 3, .repetitions = 1}, Random(0));
  CHECK((decoder.decode(few).scores - decoder.decode(padded).scores).cwiseAbs().maxCoeff() < 1e-3);
}

TEST_CASE("ridge's leave-one-out error is that of refitting, even with far more features than rows") {
  for (const int columns : {5, 19, 20, 5000}) {
    const Matrix features = noise(20, columns, 0);
    const Matrix targets = noise(20, 3, 1);
    for (const double penalty : {1e-4, 10.0}) {
      double error = 0;
      for (int row = 0; row < 20; ++row) {
        const Indices rest = hold_out(first_indices(20), row).train;
        const LinearModel model =
            fit_ridge(pick_rows(features, rest), pick_rows(targets, rest), {penalty}).model;
        error += (model.predict(features, {row}) - targets.row(row)).squaredNorm() / targets.size();
      }
      CHECK(fit_ridge(features, targets, {penalty}).errors[0] == doctest::Approx(error).epsilon(1e-7));
    }
  }
}

TEST_CASE("logistic regression on repeated columns equals a higher cost on one copy") {
  const Labels labels = crossed_labels(3, 5, 2);
  const Matrix features = patterns(labels.category, 10, 0) + noise(30, 10, 1);
  const auto scores = [&](const Matrix& x, double cost) {
    return Decoder(labels, {.kind = DecoderKind::logistic, .cost = cost}, Random(0)).decode(x).scores;
  };
  for (const double cost : {0.001, 100.0})
    CHECK((scores(features.replicate(1, 5), cost) - scores(features, 5 * cost)).norm() < 1e-5);
}

TEST_CASE("the number of threads changes no bit") {
  const Labels labels = crossed_labels(4, 5, 3);
  const Matrix features = 0.1 * patterns(labels.category, 4000, 0) + noise(60, 4000, 1);
  const auto with_threads = [&](int threads) {
    return tbb::task_arena(threads).execute(
        [&] { return Decoder(labels, {}, Random(0)).decode(projected(features, 500)).scores; });
  };
  CHECK(with_threads(1) == with_threads(4));
}

}  // namespace stimforge::analysis
