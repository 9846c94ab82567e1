#include "stimforge/io/csv_records.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include <csv.h>

#include "stimforge/core/text.hpp"

namespace stimforge {
namespace {

/// The record being read. Its strings are reused, so a long table allocates nothing per cell.
struct Record {
  std::vector<std::string> cells;
  std::size_t count = 0;
  bool ended = false;
};

void add_cell(void* bytes, std::size_t size, void* state) {
  auto& record = *static_cast<Record*>(state);
  if (record.count == record.cells.size()) record.cells.emplace_back();
  record.cells[record.count++] = trim({static_cast<const char*>(bytes), size});
}

void end_record(int /*terminator*/, void* state) { static_cast<Record*>(state)->ended = true; }

}  // namespace

std::optional<std::size_t> read_csv_records(std::string_view text, char separator, const CsvVisitor& visit) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);
  // By default libcsv also skips tabs, which would swallow the empty cells of a TSV file.
  csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });

  // Fed a line at a time, so that records know their line and `visit` never throws through C code.
  Record record;
  std::size_t first_line = 1;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t length =
        std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }) -
        text.begin();
    csv_parse(&parser, text.data(), length, add_cell, end_record, &record);
    csv_parse(&parser, "\n", 1, add_cell, end_record, &record);
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    if (!record.ended) {
      if (text.empty()) return first_line;
      continue;
    }
    const auto cells = std::span(record.cells).first(record.count);
    if (!std::ranges::all_of(cells, &std::string::empty) && !visit(first_line, cells)) break;
    record.count = 0;
    record.ended = false;
    first_line = line + 1;
  }
  return std::nullopt;
}

std::string quote_csv_cell(const std::string& cell) {
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return quoted;
}

}  // namespace stimforge
