#pragma once

#include <set>

#include "stimforge/behavior/reading/columns.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge::analysis {

/// Chooses rows by words such as "phase=test" and "block!=0". Values are compared as labels or as numbers,
/// and an empty one matches a missing value.
class RowFilter {
 public:
  explicit RowFilter(const Texts& words);

  /// The rows of this table that pass.
  Indices rows_of(const Table& table);
  /// Whether the user has listed the values that this column must have.
  [[nodiscard]] bool lists(std::string_view column) const;
  /// A value that no table had is taken for a typing error.
  void check_all_found() const;

 private:
  struct Test {
    std::string value;
    bool must_equal = true;
    bool found = false;
  };
  struct Tests {
    std::string column;
    std::vector<Test> all;
    /// A few of the column's values, for the error.
    std::set<std::string> seen;
  };

  /// By the key of the column's name.
  std::map<std::string, Tests> columns_;
};

}  // namespace stimforge::analysis
