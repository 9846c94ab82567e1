#include "stimforge/io/table_layout.hpp"

#include <algorithm>
#include <tuple>

#include "stimforge/core/text.hpp"
#include "stimforge/io/csv_records.hpp"

namespace stimforge {
namespace {

constexpr std::size_t header_search_records = 50;

/// Whether most of the cells that hold a comma are numbers such as 0,5.
bool has_decimal_commas(const std::vector<std::string>& cells) {
  int lead = 0;
  for (const std::string& cell : cells) {
    if (cell.find(',') != std::string::npos) lead += parse_with_mark(cell, ',') ? 1 : -1;
  }
  return lead > 0;
}

}  // namespace

TableLayout find_layout(std::string_view text, const std::vector<std::string>& expected) {
  TableLayout best;
  // Expected names on the header line; whether commas turn out to be decimal marks; the width.
  std::tuple<std::size_t, bool, std::size_t> best_evidence;
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<std::pair<std::size_t, std::vector<std::string>>> records;
    read_csv_records(text, separator, [&](std::size_t line, std::span<const std::string> cells) {
      records.emplace_back(line, std::vector(cells.begin(), cells.end()));
      return records.size() < header_search_records;
    });
    if (records.empty()) continue;

    const std::size_t body_width = records[records.size() / 2].second.size();
    const bool explains_commas =
        separator != ',' && body_width > 1 && has_decimal_commas(records[records.size() / 2].second);
    for (const auto& [line, cells] : records) {
      const std::size_t known = std::ranges::count_if(expected, [&cells = cells](const std::string& name) {
        return std::ranges::count(cells, column_key(name), column_key) > 0;
      });
      // A spreadsheet pads a title to the table's width with empty cells.
      const bool is_title =
          cells.size() < body_width || filled_width(cells) < std::min<std::size_t>(body_width, 2);
      const std::tuple evidence(known, explains_commas && !is_title, is_title ? 0 : body_width);
      if (evidence <= best_evidence) continue;
      best = {separator, line};
      best_evidence = evidence;
    }
  }
  return best;
}

std::string column_key(std::string_view name) {
  std::string key = lower_case(trim(name));
  std::ranges::replace_if(key, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return key;
}

std::size_t filled_width(std::span<const std::string> cells) {
  const auto last =
      std::find_if(cells.rbegin(), cells.rend(), [](const auto& cell) { return !cell.empty(); });
  return cells.rend() - last;
}

std::optional<double> parse_with_mark(std::string_view text, char mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::nullopt : parse_number(std::string(text).replace(at, 1, "."));
}

}  // namespace stimforge
