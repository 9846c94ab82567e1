#pragma once

#include <optional>

#include "stimforge/core/progress.hpp"
#include "stimforge/decode/ridge.hpp"

// A ridge readout is trained on one condition, the training style, and tested on the others as it is.

namespace stimforge::analysis {

struct TransferOptions {
  std::string train = "hvm";
  /// Sources of each category that are tested in each split: by default 3, or half if there are under 6.
  std::optional<int> held_out = {};
  int splits = 1000;
};

/// The test rows span all styles, and share no source with any row that could be trained on. Where the labels
/// give no sources, a shared background ties stimuli together instead, and any folds are held out in turn.
/// Training rows take turns by category, so any first few are balanced.
std::vector<Partition> draw_transfer_splits(const Labels& labels, const TransferOptions& options,
                                            const Random& random);

/// The scenes that some split has on both sides.
Texts scenes_on_both_sides(const Labels& labels, const std::vector<Partition>& splits);

struct Transfer {
  /// Hard two-choice accuracy, a row for each split and a column for each style; undefined if untested.
  Matrix accuracy;
  /// The penalty chosen in each split.
  Values penalties;

  [[nodiscard]] Values style_means() const;
  [[nodiscard]] Values style_deviations() const;
};
Transfer test_transfer(const Matrix& features, const Labels& labels, const std::vector<Partition>& splits,
                       const Values& penalties = default_penalties, const Progress& progress = {});

struct TransferCell {
  int sites = 0;
  int images = 0;
  Transfer transfer;
};

/// Each pair of a number of sites, drawn afresh for each split, and a number of training images.
std::vector<TransferCell> sweep_transfer(const Matrix& features, const Labels& labels,
                                         const std::vector<Partition>& splits, const Indices& site_counts,
                                         const Indices& image_counts, const Values& penalties,
                                         const Random& random, const Progress& progress = {});

int fewest_training_rows(const std::vector<Partition>& splits);

}  // namespace stimforge::analysis
