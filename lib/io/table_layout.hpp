#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Finding a table's separator and header.
namespace stimforge {

struct TableLayout {
  char separator = ',';
  std::size_t header_line = 0;
};

/// From the first lines of `text`, as Table::read describes.
TableLayout find_layout(std::string_view text, const std::vector<std::string>& expected);

/// What names are compared by.
std::string column_key(std::string_view name);
/// Without the empty cells at the end.
std::size_t filled_width(std::span<const std::string> cells);
/// A number that holds this decimal mark.
std::optional<double> parse_with_mark(std::string_view text, char mark);

}  // namespace stimforge
