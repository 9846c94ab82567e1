#pragma once

#include "stimforge/core/random.hpp"
#include "stimforge/decode/labels.hpp"

namespace stimforge::analysis {

/// The fold of each stimulus, from 0.
using Folds = Indices;

/// The levels of `groups` by category, among `stimuli`. One that spans categories counts under its first.
std::vector<Indices> groups_by_category(const Factor& groups, const Factor& category, const Indices& stimuli);

/// Shuffles each category's sources and deals them to the folds in turn, carrying on from category to
/// category.
Folds draw_folds(const Labels& labels, int count, Random random);

/// The table's own folds if it has any, which may not split a source; otherwise `repetitions` draws.
std::vector<Folds> plan_folds(const Labels& labels, int count, int repetitions, const Random& random);

/// Rows to fit on, and rows to test on.
struct Partition {
  Indices train;
  Indices test;
};
Partition hold_out(const Folds& folds, int fold);
int fold_count(const Folds& folds);

}  // namespace stimforge::analysis
