#include <algorithm>
#include <set>

#include "expected.hpp"
#include "stimforge/arrays/read.hpp"
#include "stimforge/behavior/dprime.hpp"
#include "stimforge/decode/decoder.hpp"
#include "stimforge/decode/predictivity.hpp"
#include "stimforge/decode/projection.hpp"
#include "stimforge/decode/recording.hpp"
#include "stimforge/decode/scaler.hpp"
#include "stimforge/decode/svm.hpp"
#include "stimforge/decode/transfer.hpp"
#include "stimforge/stats/correlation.hpp"
#include "stimforge/stats/curves.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::test {
namespace {

constexpr int repetitions = 19;
constexpr int row_count = 21 * repetitions;
enum Position { lower, middle, upper };

/// Rows run by object, then position, then repetition.
Indices rows_where(const std::function<bool(int position, int repetition)>& test) {
  return indices_where(row_count, [&](int row) { return test(row / repetitions % 3, row % repetitions); });
}

/// Trials × sites × time, joined from one MATLAB file for each site.
Recording read_rasters(const Path& folder) {
  const std::set<Path> files(std::filesystem::directory_iterator(folder), {});
  constexpr std::size_t bins = 1000;
  std::vector<std::uint8_t> spikes(row_count * files.size() * bins);
  std::size_t site = 0;
  for (const Path& file : files) {
    const Values raster = read_array(file).numbers();
    const auto kinds =
        make_factor(read_array(file, "raster_labels.combined_ID_position").texts()).sorted().members();
    for (int row = 0; row < row_count; ++row) {
      std::copy_n(&raster[kinds[row / repetitions][row % repetitions] * bins], bins,
                  &spikes[(row * files.size() + site) * bins]);
    }
    ++site;
  }
  return make_recording({"rasters", {row_count, files.size(), bins}, spikes, {}, {}}, {}, TimeAxis{-500, 1});
}

struct Population {
  Expected expected{"zhang2011_it"};
  Labels labels =
      read_labels(Table::read(expected.path("rows.csv")), {{"category", "object"}, {"condition", "position"}})
          .labels;
  Matrix x = as_matrix(read_array(expected.path("counts_100_300ms.npy")));
  Matrix y = as_matrix(read_array(expected.path("counts_300_500ms.npy")));

  void check_counts() {
    const Recording recording = read_rasters(expected.path("raster"));
    const Matrix early = 200 * window_mean(recording, Window{100, 300});
    const Matrix late = 200 * window_mean(recording, Window{300, 500});
    CHECK((early - x).norm() + (late - y).norm() < 1e-9);
    expected.check("classes", labels.category.names);
    expected.check("shape", Values{1.0 * early.rows(), 1.0 * early.cols()});
    expected.check("X_sum", early.sum());
    expected.check("Y_sum", late.sum());
    expected.check("X_column_sums", cells_of(Matrix(early.colwise().sum())));

    TrialHalves halves(TrialGroups(21), TrialGroups(21));
    for (int row = 0; row < row_count; ++row)
      (row % repetitions % 2 == 0 ? halves.first : halves.second)[row / repetitions].push_back(row);
    const Values reliabilities = site_reliability(x, halves);
    expected.check("site_reliability/values", reliabilities);
    expected.check("site_reliability/median", median(reliabilities));
    expected.check("site_reliability/above_0_7", select_sites(reliabilities, {.threshold = 0.7}).size());
  }

  Decoding check_decoder(const std::string& key, DecoderOptions options, Tolerance tolerance) {
    options.rule = Rule::hard;
    Decoding decoding = Decoder(labels, options, Random(0)).decode(x);
    expected.check(key + "/top1", mean(decoding.top1), tolerance);
    expected.check(key + "/two_afc_hard", mean(decoding.accuracy()), tolerance);
    return decoding;
  }

  void check_first_rows(const std::string& key, const Matrix& matrix, Tolerance tolerance = {}) {
    expected.check(key + "_first_10_rows", cells_of(matrix).first(10 * matrix.cols()), tolerance);
  }

  void check_ridge() {
    const Decoding ridge = check_decoder("ridge", {.kind = DecoderKind::ridge}, {});
    check_first_rows("ridge/scores", ridge.scores);
    expected.check("ridge/alpha_by_fold", ridge.penalties);
    CHECK(share_at_grid_end(ridge.penalties, default_penalties) == 1);
    expected.check(
        "ridge/loo_mse_fold0",
        fit_ridge_classifier(x, labels.category, hold_out(labels.folds, 0).train, default_penalties).errors);
  }

  Matrix check_svm() {
    for (const std::string cost : {"1.0", "0.01"}) {
      const Decoding svm = check_decoder("svm/C=" + cost, {.cost = std::stod(cost), .calibrate = false},
                                         within(1.0 / row_count));
      check_first_rows("svm/C=" + cost + "/scores", svm.scores, within(1e-3));
    }
    check_decoder("svm_platt", {}, within(1e-3));
    const Decoding platt = Decoder(labels, {}, Random(0)).decode(x);
    expected.check("svm_platt/two_afc_ratio", mean(platt.accuracy()), within(1e-3));
    expected.check("svm_platt/I1_ratio", platt.accuracy(), within(1e-3));
    Values sigmoids;
    for (const Sigmoid& fit : svm_scores(x, labels.category, labels.folds, 0, 1, true).sigmoids) {
      sigmoids.insert(sigmoids.end(), {fit.a, fit.b});
    }
    expected.check("svm_platt/A_B_by_class_fold0", sigmoids, within(1e-3));
    return platt.pair_accuracy;
  }

  Matrix check_logistic() {
    check_decoder("logistic", {.kind = DecoderKind::logistic}, {});
    const Decoding logistic = Decoder(labels, {.kind = DecoderKind::logistic}, Random(0)).decode(x);
    check_first_rows("logistic/probabilities", logistic.scores);
    const Values accuracy = logistic.accuracy();
    expected.check("logistic/two_afc_ratio", mean(accuracy));
    const auto positions = labels.condition.members();
    expected.check_tests("tests", pick(accuracy, positions[middle]), pick(accuracy, positions[lower]), true);
    return logistic.pair_accuracy;
  }

  void check_dprimes(const Matrix& logistic, const Matrix& platt) {
    const DPrimes signatures = dprime_signatures(logistic, labels.category);
    const DPrimes other = dprime_signatures(platt, labels.category);
    expected.check("dprime/I1", signatures.i1);
    check_first_rows("dprime/I2", signatures.i2);
    check_first_rows("dprime/I2n", signatures.i2n);
    expected.check("dprime/O2", cells_of(signatures.o2));
    expected.check("dprime/O1", signatures.o1);
    for (std::size_t k = 0; k < DPrimes::names.size(); ++k) {
      expected.check(fmt::format("dprime/correlation_with_svm_platt/{}", DPrimes::names[k]),
                     correlate(signatures.all()[k], other.all()[k]), within(1e-3));
    }
  }

  void check_transfer() {
    const Partition split{
        rows_where([](int position, int repetition) { return position == middle && repetition < 14; }),
        rows_where([](int, int repetition) { return repetition >= 14; })};
    const Transfer transfer = test_transfer(x, labels, {split});
    expected.check("transfer/alpha", transfer.penalties);
    expected.check("transfer/accuracy", labels.condition.names, transfer.style_means());
  }

  [[nodiscard]] double accuracy_elsewhere(int sites, int images) const {
    const Partition split{rows_where([&](int position, int repetition) {
                            return position == middle && repetition < images / 7;
                          }),
                          rows_where([](int position, int) { return position != middle; })};
    RunningMean accuracy;
    for (int first = 0; first < x.cols(); first += 4) {
      Indices columns = first_indices(sites);
      for (int& column : columns) column = (column + first) % x.cols();
      accuracy.add(mean(test_transfer(pick_columns(x, columns), labels, {split}, {10}).style_means()));
    }
    return accuracy.value();
  }

  void check_fit(const std::string& key, const Curve& curve, const Texts& names) {
    for (std::size_t i = 0; i < names.size(); ++i)
      expected.check(key + names[i], curve.parameters[i], within(1e-4));
    if (curve.form != Form::logarithm) expected.check(key + "sse", curve.sse);
  }

  void check_scaling() {
    std::vector<CurvePoint> points;
    Values grid;
    for (const double sites : expected.numbers("scaling/n")) {
      for (const double images : expected.numbers("scaling/m")) {
        points.push_back({sites, grid.emplace_back(accuracy_elsewhere(sites, images)), images});
      }
    }
    expected.check("scaling/accuracy_n_by_m", grid);
    check_fit("scaling/anchored/", fit_curve(Form::anchored, points), {"a", "n0", "m0"});
    check_fit("scaling/product/", fit_curve(Form::product, points), {"a", "b", "c"});
    check_fit("scaling/plain/", fit_curve(Form::plain, points), {"a", "b"});
    std::erase_if(points, [](const CurvePoint& point) { return point.m < 98; });
    const Curve logarithm = fit_curve(Form::logarithm, points);
    check_fit("scaling/log_at_largest_m/", logarithm, {"a", "b"});
    expected.check("scaling/log_at_largest_m/n_for_0_95", logarithm.x_reaching(0.95));
  }

  void check_predictivity() {
    std::vector<Partition> folds(5);
    for (int fold = 0; fold < 5; ++fold) folds[fold] = hold_out(labels.folds, fold);
    const Values pls = predictivity(x, y, folds);
    expected.check("predictivity/pls_median_r_by_fold", pls);
    expected.check("predictivity/pls", mean(pls));
    // Listed only to show how little stopping the power iteration early changes.
    expected.check("predictivity/pls_sklearn_default_by_fold", pls, within(1e-3));
    expected.check("predictivity/ridge_median_r_by_fold", predictivity(x, y, folds, {Regression::ridge}));
    expected.check("predictivity/linear_cka", linear_cka(x, y));
  }
};

}  // namespace

TEST_CASE("every reference value for 97 inferior temporal units") {
  SKIP_WITHOUT_SHARED("recordings");
  Population population;
  population.check_counts();
  population.check_ridge();
  population.check_dprimes(population.check_logistic(), population.check_svm());
  population.check_transfer();
  population.check_scaling();
  population.check_predictivity();
  population.expected.check_none_left();
}

}  // namespace stimforge::test
