#pragma once

#include <map>

#include "stimforge/arrays/array.hpp"
#include "stimforge/decode/options.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge::analysis {

/// From "role=name" words.
ColumnNames parse_column_names(const Texts& assignments, const Texts& roles);
/// The names that tell a table's header from a title above it.
Texts expected_columns(const ColumnNames& names, const Texts& roles);

/// The cells of a table that play one role.
class Role {
 public:
  /// A column that `names` gives must exist. Otherwise the role's own name is tried, then the `aliases`.
  Role(const Table& table, const ColumnNames& names, std::string role, const Texts& aliases = {});

  [[nodiscard]] bool exists() const { return !parts_.empty(); }
  /// Throws unless it exists.
  void require() const;
  /// Empty if the role has no column, or if all its cells are.
  [[nodiscard]] std::string text(std::size_t row) const;
  /// An empty cell is an error; a missing column gives `fallback`.
  [[nodiscard]] std::string filled(std::size_t row, const std::string& fallback = {}) const;
  /// The same, where a missing value such as NA is an error too.
  [[nodiscard]] std::string known(std::size_t row, const std::string& fallback = {}) const;
  /// That, for every row.
  [[nodiscard]] Texts all_known() const;
  /// Whether the value is missing, or any one of its joined cells is.
  [[nodiscard]] bool has_gap(std::size_t row) const;
  /// Throws unless the role is one column, with a number in this row.
  [[nodiscard]] double number(std::size_t row) const;
  /// The same, or nothing if the role has no column or the cell no number.
  [[nodiscard]] std::optional<double> find_number(std::size_t row) const;

 private:
  void add_part(const std::string& name);
  [[nodiscard]] std::size_t only_column() const;

  const Table& table_;
  std::string role_;
  /// A column, or the same text for every row.
  std::vector<std::variant<std::size_t, std::string>> parts_;
};

Role stimulus_id_role(const Table& table, const ColumnNames& names);

/// Whether a cell is empty, or one of the words that programs write for a missing value.
bool is_missing(std::string_view cell);
/// The one such word that people also use as a name. Python writes "None".
constexpr std::string_view none_as_name = "none";

}  // namespace stimforge::analysis
