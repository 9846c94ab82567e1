#include "stimforge/behavior/dprime.hpp"

#include <algorithm>

#include "stimforge/behavior/accuracy.hpp"
#include "stimforge/stats/distributions.hpp"
#include "stimforge/stats/parallel.hpp"
#include "stimforge/stats/resampling.hpp"

namespace stimforge::analysis {
namespace {

constexpr double largest_dprime = 5;

/// From the share correct with each of two categories as the target. The second's errors are false alarms.
double dprime(double hits, double correct_rejections) {
  const double difference = normal_quantile(hits) + normal_quantile(correct_rejections);
  return defined(difference) ? std::clamp(difference, -largest_dprime, largest_dprime) : undefined;
}

/// Target category × distractor.
Matrix category_means(const Matrix& by_stimulus, const Factor& category) {
  Matrix means(category.levels(), by_stimulus.cols());
  for (int d = 0; d < means.cols(); ++d)
    std::ranges::copy(category.means(column_of(by_stimulus, d)), means.col(d).begin());
  return means;
}

}  // namespace

DPrimes dprime_signatures(const Matrix& pair_accuracy, const Factor& category) {
  const Matrix rates = category_means(pair_accuracy, category);
  DPrimes result;
  result.i2.resizeLike(pair_accuracy);
  result.o2.resizeLike(rates);
  for (int d = 0; d < rates.cols(); ++d) {
    for (int i = 0; i < result.i2.rows(); ++i)
      result.i2(i, d) = dprime(pair_accuracy(i, d), rates(d, category.codes[i]));
    for (int o = 0; o < rates.rows(); ++o) result.o2(o, d) = dprime(rates(d, o), rates(o, d));
  }
  result.i2n = result.i2 - pick_rows(category_means(result.i2, category), category.codes);
  result.i1 = row_means(result.i2);
  result.i1n = row_means(result.i2n);
  result.o1 = row_means(result.o2);
  return result;
}

DPrimeHalves dprime_halves(const Trials& trials, int splits, const Random& random) {
  return map_in_parallel(splits, [&](int split) {
    const auto signatures = [&](Indices chosen) {
      std::ranges::sort(chosen);
      return dprime_signatures(
          pair_accuracy({trials.stimuli, {}, pick(trials.all, chosen), trials.two_choice}),
          trials.stimuli.category);
    };
    Random stream = random.stream(split);
    auto [first, second] = halve(first_indices(trials.all.size()), stream);
    return std::pair(signatures(std::move(first)), signatures(std::move(second)));
  });
}

Values dprime_scores(const Matrix& model_pair_accuracy, const Factor& category, const DPrimeHalves& halves) {
  // The trials may have distractors that the model never met.
  Matrix widened = Matrix::Constant(model_pair_accuracy.rows(), category.levels(), undefined);
  const int shared = std::min(widened.cols(), model_pair_accuracy.cols());
  widened.leftCols(shared) = model_pair_accuracy.leftCols(shared);
  const DPrimes model = dprime_signatures(widened, category);

  Values scores;
  for (std::size_t k = 0; k < DPrimes::names.size(); ++k) {
    RunningMean score;
    for (const auto& [first, second] : halves) {
      score.add(correct_for_noise(correlate(model.all()[k], first.all()[k]),
                                  correlate(first.all()[k], second.all()[k]), 1));
    }
    scores.push_back(score.value());
  }
  return scores;
}

}  // namespace stimforge::analysis
