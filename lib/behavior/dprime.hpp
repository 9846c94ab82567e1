#pragma once

#include <array>

#include "stimforge/behavior/trials.hpp"
#include "stimforge/core/random.hpp"
#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// Brain-Score's signatures, after Rajalingham et al. (2018). Each d' is clipped to ±5.
struct DPrimes {
  /// Stimuli × distractors; `i2n` is less the mean of the stimulus's category.
  Matrix i2;
  Matrix i2n;
  /// Their means over distractors.
  Values i1;
  Values i1n;
  /// Categories × categories, and its mean over partners.
  Matrix o2;
  Values o1;

  static constexpr std::array names = {"I1", "I1n", "I2", "I2n", "O1", "O2"};
  /// The cells of each signature, in the order of `names`.
  [[nodiscard]] std::array<ValueView, names.size()> all() const {
    return {i1, i1n, cells_of(i2), cells_of(i2n), o1, cells_of(o2)};
  }
};

DPrimes dprime_signatures(const Matrix& pair_accuracy, const Factor& category);

/// The signatures of both halves of all two-choice trials, shuffled, for each split.
using DPrimeHalves = std::vector<std::pair<DPrimes, DPrimes>>;
DPrimeHalves dprime_halves(const Trials& trials, int splits, const Random& random);

/// For each signature, the mean of r(model, first half) / √r(first half, second half).
Values dprime_scores(const Matrix& model_pair_accuracy, const Factor& category, const DPrimeHalves& halves);

}  // namespace stimforge::analysis
