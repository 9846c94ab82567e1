#pragma once

#include "stimforge/decode/options.hpp"

namespace stimforge::analysis {

enum class Missed { wrong, skip };
const Texts& missed_names();

/// The category that each key or button stands for. "@NAME" is the category in that column of the trial's
/// row, and "" is no response.
using ResponseMap = std::map<std::string, std::string>;
/// From "key=category" words.
ResponseMap parse_responses(const Texts& assignments);

struct TrialOptions {
  ColumnNames columns = {};
  /// If given, the id is this regular expression's first group.
  std::string stimulus_pattern = {};
  /// What becomes of a trial without a response.
  Missed missed = Missed::wrong;
  Texts excluded_conditions = {};
  /// Columns that are variables of the trial, such as duration. Any column `factor_NAME` is one already.
  Texts factors = {};
  /// "COLUMN=VALUE" or "COLUMN!=VALUE". A row must meet them all, except that the values which one column
  /// must equal are alternatives.
  Texts where = {};
  ResponseMap responses = {};
  /// Which sheet of a workbook, or which variable of a MATLAB file, if several could hold the trials.
  std::string sheet = {};
};

const Texts& trial_roles();

/// What a stimulus's accuracy is the mean of. The two are the same in an n-way task.
enum class Average {
  /// The share correct against each distractor that it met.
  cells,
  trials,
};

}  // namespace stimforge::analysis
