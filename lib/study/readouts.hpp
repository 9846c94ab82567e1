#pragma once

#include "stimforge/study/study.hpp"

namespace stimforge::analysis {

// Transfer and alignment, as a study runs them. `random` is the study's own, so that a part that is run by
// itself draws the same splits.

std::vector<Partition> transfer_splits(const Labels& labels, const TransferOptions& options,
                                       const Random& random);
/// Over the numbers of sites and images that `options` gives, or else over a few steps of each.
std::vector<TransferCell> transfer_sweep(const Matrix& features, const Labels& labels,
                                         const TransferStudy& options, const Random& random,
                                         const Progress& progress);

std::vector<Partition> alignment_splits(const Labels& labels, Regression regression, int count,
                                        const Random& random);

/// How well a model's features predict a recording.
struct Alignment {
  Values by_split;
  double ceiling = undefined;
  double normalised = undefined;
  double cka = undefined;
};

/// A recording with its splits and its ceiling, which serve every model.
class Aligner {
 public:
  Aligner(const Labels& labels, const Responses& responses, AlignmentOptions options, const Random& random);

  [[nodiscard]] Alignment align(const Matrix& features) const;

 private:
  AlignmentOptions options_;
  Matrix responses_;
  std::vector<Partition> splits_;
  double ceiling_;
};

}  // namespace stimforge::analysis
