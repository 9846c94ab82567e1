#pragma once

#include "stimforge/behavior/trial_options.hpp"
#include "stimforge/decode/roles.hpp"
#include "stimforge/stats/factor.hpp"

namespace stimforge::analysis {

/// A column of a table, as the different texts in it and the code of each row. What follows from a text is
/// then worked out once, however long the table.
struct Column {
  /// Empty if the table has no such column. Every row then has one and the same text.
  std::string name;
  Factor cells;
  /// For each text, whether it stands for a missing value.
  std::vector<bool> missing;

  [[nodiscard]] bool exists() const { return !name.empty(); }
  [[nodiscard]] int code(std::size_t row) const { return cells.codes[row]; }
  [[nodiscard]] const std::string& text(std::size_t row) const { return cells.name_of(row); }
  [[nodiscard]] bool lacks(std::size_t row) const { return missing[code(row)]; }
};

using Respelling = std::string (*)(std::string_view cell);

/// `name` may be "a+b", "@file" or "@folder". Cells that `respell` makes equal share a code.
Column read_column(const Table& table, const std::string& name, Respelling respell);
/// A tidy label. A column of numbers with gaps is often saved as 3.0 beside another's 3.
std::string category_name(std::string_view cell);

/// The columns that play each role in one table of trials.
struct TrialColumns {
  TrialColumns(const Table& table, const TrialOptions& options);

  Column stimulus;
  Column target;
  Column distractor;
  Column condition;
  Column observer;
  Column source;
  /// If `correct` exists, it scores the trials, and this only tells which of them had no response.
  Column choice;
  Column correct;
  /// Tells a trial from the next one of the same stimulus.
  Column trial_number;
  Role reaction_time;
  /// For each stimulus, whether even one of its joined cells is missing.
  std::vector<bool> has_gap;
};

/// The names that tell the header of a table of trials.
Texts expected_trial_columns(const TrialOptions& options);

}  // namespace stimforge::analysis
