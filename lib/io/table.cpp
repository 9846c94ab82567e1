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

/// As in 1,234 or -12.345.
bool may_be_thousands(std::string_view text, char mark) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t at = text.find(mark);
  return at >= 1 && at <= 3 && text.size() == at + 4 && !text.starts_with('0');
}

std::optional<double> parse_with_mark(std::string_view text, char mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::nullopt : parse_number(std::string(text).replace(at, 1, "."));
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

Table Table::read_without_header(const Path& path) {
  Table table;
  table.name_ = path.string();
  table.load(read_text(path), {}, false);
  return table;
}

Table Table::parse(std::string_view text, std::string name, const std::vector<std::string>& expected) {
  Table table;
  table.name_ = std::move(name);
  table.load(text, expected, true);
  return table;
}

void Table::load(std::string_view text, const std::vector<std::string>& expected, bool has_header) {
  const Layout layout = find_layout(text, expected);
  separator_ = layout.separator;
  text_.reserve(text.size());

  const auto add = [&](std::size_t line, std::span<const std::string> cells) {
    if (line < layout.header_line) return true;
    if (header_.empty()) {
      header_.assign(cells.begin(), cells.begin() + filled_width(cells));
      for (std::size_t i = 0; !has_header && i < header_.size(); ++i) header_[i] = std::to_string(i + 1);
    }
    // Files joined end to end repeat their header.
    if (!has_header || !std::ranges::equal(cells.first(filled_width(cells)), header_)) add_row(line, cells);
    return true;
  };
  if (const auto line = read_csv_records(text, layout.separator, add)) {
    fail("{}, line {}: a quotation mark is never closed", name_, *line);
  }
  if (header_.empty()) fail("{}: the file is empty", name_);
  find_number_styles();
}

void Table::find_number_styles() {
  const bool may_have_either = separator_ != ',' && text_.find(',') != std::string::npos;
  has_float_ids_.resize(header_.size());
  for (std::size_t column = 0; column < header_.size(); ++column) {
    bool has_float_ids = ('_' + column_key(header_[column])).ends_with("_id");
    for (std::size_t row = 0; row < rows() && (has_float_ids || may_have_either); ++row) {
      const std::string_view text = cell(row, column);
      has_float_ids = has_float_ids && (text.empty() || without_decimals(text) != text);
      const auto shows = [&](char mark) {
        return may_have_either && !may_be_thousands(text, mark) && parse_with_mark(text, mark);
      };
      has_decimal_comma_ = has_decimal_comma_ || shows(',');
      has_decimal_point_ = has_decimal_point_ || shows('.');
    }
    has_float_ids_[column] = has_float_ids;
  }
}

void Table::add_row(std::size_t line, std::span<const std::string> cells) {
  const std::size_t width = header_.size();
  if (cells.size() < width || filled_width(cells) > width) {
    fail("{}, line {}: {} fields, but the header has {}", name_, line, cells.size(), width);
  }
  for (const std::string_view cell : cells.first(width)) {
    text_ += cell.starts_with('\'') && is_formula(cell) ? cell.substr(1) : cell;
    cell_ends_.push_back(text_.size());
  }
  lines_.push_back(line);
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
  const auto text =
      std::string_view(text_).substr(cell_ends_[index], cell_ends_[index + 1] - cell_ends_[index]);
  return has_float_ids_[column] ? without_decimals(text) : text;
}

std::optional<double> Table::find_number(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  if (text.find(',') == std::string_view::npos) {
    if (has_decimal_comma_ && !has_decimal_point_ && may_be_thousands(text, '.')) return std::nullopt;
    return parse_number(text);
  }
  // Semicolons are what spreadsheets use where the comma is the decimal mark. Elsewhere 1,234 could be
  // either.
  const bool is_decimal = separator_ == ';' ? has_decimal_comma_ || !has_decimal_point_
                                            : has_decimal_comma_ && !has_decimal_point_;
  return is_decimal || !may_be_thousands(text, ',') ? parse_with_mark(text, ',') : std::nullopt;
}

double Table::number(std::size_t row, std::size_t column) const {
  if (const auto value = find_number(row, column)) return *value;
  fail("{}: '{}' in column '{}' is not a plain finite number such as 1234.5", where(row), cell(row, column),
       header_[column]);
}

std::string Table::where(std::size_t row) const { return fmt::format("{}, line {}", name_, lines_[row]); }

std::string_view without_decimals(std::string_view cell) {
  // With three zeros, the mark could be that of thousands.
  for (const std::string_view decimals : {".0", ",0", ".00", ",00"}) {
    const std::string_view whole = cell.substr(0, cell.size() - decimals.size());
    if (cell.ends_with(decimals) && parse_integer(whole)) return whole;
  }
  return cell;
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> written;
  written.reserve(cells.size());
  for (const std::string& cell : cells)
    written.push_back(quote_csv_cell(is_formula(cell) ? "'" + cell : cell));
  return join(written, ",") + '\n';
}

}  // namespace stimforge
