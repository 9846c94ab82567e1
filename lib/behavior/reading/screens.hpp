#pragma once

#include "stimforge/behavior/reading/answers.hpp"
#include "stimforge/behavior/reading/row_filter.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge::analysis {

/// How many rows were skipped, by what tells them, as in "with neither a stimulus nor a target".
using SkippedRows = std::map<std::string, std::size_t>;

/// Experiment programs write a row for each screen or event: instructions, fixation, a sound that starts.
/// Returns those of `rows` that are trials. Where a row could be either a screen or a missed trial, it
/// throws, and says how to choose.
Indices without_screens(const Table& table, const TrialColumns& columns, const std::vector<Answer>& answers,
                        Indices rows, const RowFilter& filter, Missed missed, SkippedRows& skipped);

}  // namespace stimforge::analysis
