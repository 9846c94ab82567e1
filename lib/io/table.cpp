#include "stimforge/io/table.hpp"

#include <algorithm>
#include <span>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/csv_records.hpp"

namespace stimforge {
namespace {

constexpr std::size_t header_search_records = 50;

std::string column_key(std::string_view name) {
  std::string key = lower_case(trim(name));
  std::ranges::replace_if(key, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return key;
}

bool is_formula(std::string_view cell) {
  // Apostrophes are skipped so that text which itself begins with one survives the round trip.
  cell.remove_prefix(std::min(cell.find_first_not_of('\''), cell.size()));
  return cell.find_first_of("=+-@\t\r") == 0 && !parse_number(cell);
}

std::size_t filled_width(std::span<const std::string> cells) {
  const auto last =
      std::find_if(cells.rbegin(), cells.rend(), [](const auto& cell) { return !cell.empty(); });
  return cells.rend() - last;
}

struct Layout {
  char separator = ',';
  std::size_t header_line = 0;
  /// Expected names on the header line, then its width.
  std::pair<std::size_t, std::size_t> evidence;
};

Layout find_layout(std::string_view text, const std::vector<std::string>& expected) {
  Layout best;
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<std::pair<std::size_t, std::vector<std::string>>> records;
    read_csv_records(text, separator, [&](std::size_t line, std::span<const std::string> cells) {
      records.emplace_back(line, std::vector(cells.begin(), cells.end()));
      return records.size() < header_search_records;
    });
    if (records.empty()) continue;

    const std::size_t body_width = records[records.size() / 2].second.size();
    for (const auto& [line, cells] : records) {
      const std::size_t known = std::ranges::count_if(expected, [&cells = cells](const std::string& name) {
        return std::ranges::count(cells, column_key(name), column_key) > 0;
      });
      // A spreadsheet pads a title to the table's width with empty cells.
      const bool is_title =
          cells.size() < body_width || filled_width(cells) < std::min<std::size_t>(body_width, 2);
      const std::pair evidence(known, is_title ? 0 : body_width);
      if (evidence > best.evidence) best = {separator, line, evidence};
    }
  }
  return best;
}

}  // namespace

Table Table::read(const Path& path, const std::vector<std::string>& expected) {
  return parse(read_text(path), path.string(), expected);
}

Table Table::parse(std::string_view text, std::string name, const std::vector<std::string>& expected) {
  Table table;
  table.name_ = std::move(name);
  const Layout layout = find_layout(text, expected);
  table.separator_ = layout.separator;
  table.text_.reserve(text.size());

  const auto add = [&](std::size_t line, std::span<const std::string> cells) {
    if (line < layout.header_line) return true;
    if (table.header_.empty()) {
      table.header_.assign(cells.begin(), cells.begin() + filled_width(cells));
      return true;
    }
    const std::size_t width = table.header_.size();
    if (cells.size() < width || filled_width(cells) > width) {
      fail("{}, line {}: {} fields, but the header has {}", table.name_, line, cells.size(), width);
    }
    // Files joined end to end repeat their header.
    if (std::ranges::equal(cells.first(width), table.header_)) return true;
    for (const std::string_view cell : cells.first(width)) {
      table.text_ += cell.starts_with('\'') && is_formula(cell) ? cell.substr(1) : cell;
      table.cell_ends_.push_back(table.text_.size());
    }
    table.lines_.push_back(line);
    return true;
  };
  if (const auto line = read_csv_records(text, layout.separator, add)) {
    fail("{}, line {}: a quotation mark is never closed", table.name_, *line);
  }
  if (table.header_.empty()) fail("{}: the file is empty", table.name_);
  return table;
}

std::optional<std::size_t> Table::find_column(std::string_view column_name) const {
  const std::string key = column_key(column_name);
  const auto matches = std::ranges::count(header_, key, column_key);
  if (matches > 1) fail("{}: {} columns are named '{}'", name_, matches, column_name);
  if (matches == 0) return std::nullopt;
  return std::ranges::find(header_, key, column_key) - header_.begin();
}

std::size_t Table::column(std::string_view column_name) const {
  if (const auto found = find_column(column_name)) return *found;
  fail("{}: no column '{}'; the header has {}", name_, column_name, join(header_, ", "));
}

std::string_view Table::cell(std::size_t row, std::size_t column) const {
  const std::size_t index = row * header_.size() + column;
  return std::string_view(text_).substr(cell_ends_[index], cell_ends_[index + 1] - cell_ends_[index]);
}

double Table::number(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  if (const auto value = parse_number(text)) return *value;

  // Semicolons are what spreadsheets use where the comma is the decimal mark. Elsewhere 1,234 could be
  // either.
  const std::size_t comma = text.find(',');
  const bool may_be_thousands =
      text.size() - comma == 4 && !text.starts_with("0,") && !text.starts_with("-0,");
  if (comma != std::string_view::npos && (separator_ == ';' || !may_be_thousands)) {
    if (const auto value = parse_number(std::string(text).replace(comma, 1, "."))) return *value;
  }
  fail("{}: '{}' in column '{}' is not a plain finite number such as 1234.5", where(row), text,
       header_[column]);
}

std::string Table::where(std::size_t row) const { return fmt::format("{}, line {}", name_, lines_[row]); }

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> written;
  written.reserve(cells.size());
  for (const std::string& cell : cells)
    written.push_back(quote_csv_cell(is_formula(cell) ? "'" + cell : cell));
  return join(written, ",") + '\n';
}

}  // namespace stimforge
