#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "stimforge/imageset/store/manifest.hpp"

namespace stimforge {

/// Knows where each item's rows lie in a manifest or journal, and reads them when asked, from any thread. So
/// memory does not grow with the rows, unless the file is not as stimforge writes it and must be read whole.
/// An item is one view of one source. They are numbered by source, as first listed, and then by view.
class ManifestIndex {
 public:
  /// A journal's last line counts only if it is whole.
  enum class Kind { manifest, journal };

  explicit ManifestIndex(Path path, Kind kind = Kind::manifest);

  [[nodiscard]] std::string name() const { return path_.string(); }
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] const std::vector<std::string>& sources() const { return sources_; }

  [[nodiscard]] std::size_t items() const { return item_starts_.size() - 1; }
  [[nodiscard]] const std::string& source_of(std::size_t item) const {
    return sources_[runs_of(item).front().source];
  }
  /// From 0. It is -1 if the cell holds no view.
  [[nodiscard]] int view_of(std::size_t item) const { return runs_of(item).front().view; }
  /// The first of a source's items, and the one after its last.
  [[nodiscard]] std::pair<std::size_t, std::size_t> items_of(const std::string& source) const;
  [[nodiscard]] std::optional<std::size_t> find(const std::string& source, int view) const;

  /// In the file's order.
  [[nodiscard]] std::vector<ManifestRow> rows_of(std::size_t item) const;
  /// "manifest.csv, line 12", for one of those rows.
  [[nodiscard]] std::string where(std::size_t item, std::size_t row) const;

 private:
  /// Rows of one item that follow each other.
  struct Run {
    std::uint32_t source;
    int view;
    std::size_t first_row;
    std::size_t rows;
    std::uint64_t offset;
    std::uint64_t length;
  };
  bool scan_lines(Kind kind);
  void scan_table(Kind kind);
  void set_header(const Table& table);
  void add_row(std::string_view source, std::string_view view, std::uint64_t length);
  [[nodiscard]] std::span<const Run> runs_of(std::size_t item) const;
  [[nodiscard]] std::size_t first_item_from(std::uint32_t source, int view) const;

  Path path_;
  std::vector<std::string> header_;
  /// The header, with the standard columns spelt as stimforge does.
  std::vector<std::string> keys_;
  std::size_t source_column_ = 0;
  std::size_t view_column_ = 0;
  /// Only for a file that is read whole.
  std::optional<Table> table_;
  std::size_t rows_ = 0;
  std::uint64_t length_ = 0;
  std::vector<std::string> sources_;
  std::unordered_map<std::string, std::uint32_t> source_numbers_;
  std::vector<Run> runs_;
  /// Into `runs_`, and then its size.
  std::vector<std::size_t> item_starts_;
};

/// A finished set or shard, whose manifest stays on disk.
struct IndexedSet {
  /// An unfinished set, or one whose manifest has lost rows, is an error.
  explicit IndexedSet(Path set_folder, SetExtent extent = SetExtent::whole);

  Path folder;
  SetRecord record;
  ManifestIndex manifest;
};

}  // namespace stimforge
