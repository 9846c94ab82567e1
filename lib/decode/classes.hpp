#pragma once

#include "stimforge/decode/options.hpp"
#include "stimforge/stats/factor.hpp"
#include "stimforge/stats/matrix.hpp"

// Between categories and the matrices, with a column for each, that decoders take and give.

namespace stimforge::analysis {

/// Throws unless there is a row of finite values for each stimulus.
void check_features(const Matrix& features, std::size_t stimuli);

/// 1 in the column of each row's category, and -1 elsewhere.
Matrix signed_targets(const Factor& category, const Indices& rows);
/// Each row's exponentials, divided by their sum.
Matrix softmax(Matrix logarithms);

const std::vector<std::string>& rule_names();

/// The two-choice accuracy of each row against each distractor; undefined in the target's own column.
Matrix pair_accuracy(const Matrix& scores, const Indices& targets, Rule rule);
/// 1 where the target alone has the highest score.
Values top1_accuracy(const Matrix& scores, const Indices& targets);

}  // namespace stimforge::analysis
