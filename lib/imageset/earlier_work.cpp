#include "stimforge/imageset/earlier_work.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/io/sha256.hpp"

namespace stimforge {

bool has_file(const Path& folder, const std::string& name, const std::string& digest) {
  return stays_inside(name) && std::filesystem::is_regular_file(folder / name) &&
         sha256(read_file(folder / name)) == digest;
}

EarlierWork::EarlierWork(Path folder, const std::vector<std::string>& columns) : folder_(std::move(folder)) {
  const Path manifest = folder_ / set_files::manifest;
  if (std::filesystem::exists(manifest)) {
    const Table& table = tables_.emplace_back(Table::read(manifest, {"stimulus_id"}));
    if (table.header() != columns) {
      fail("{}: its columns have been edited, and would be lost; move it out of the folder first",
           manifest.string());
    }
  }

  const Path journal = folder_ / set_files::journal;
  std::string text = csv_line(columns);
  if (std::filesystem::exists(journal)) {
    // A kill can cut the last line short, and a crash can garble more. Such rows are simply made again.
    std::string whole_lines = read_file(journal);
    whole_lines.erase(whole_lines.rfind('\n') + 1);
    try {
      if (whole_lines.starts_with(text)) {
        tables_.push_back(Table::parse(whole_lines, journal.string(), {"stimulus_id"}));
        text = whole_lines;
      }
    } catch (const Error&) {
      text = csv_line(columns);
    }
  }
  write_file(journal, text);

  for (std::size_t table = 0; table < tables_.size(); ++table) {
    for (std::size_t row = 0; row < tables_[table].rows(); ++row)
      rows_[std::string(tables_[table].cell(row, 0))] = {table, row};
  }
}

std::optional<ManifestRow> EarlierWork::find_intact(const std::string& stimulus_id,
                                                    const std::string& inputs_digest) const {
  const auto found = rows_.find(stimulus_id);
  if (found == rows_.end()) return std::nullopt;
  ManifestRow row = manifest_row(tables_[found->second.first], found->second.second);
  if (row["inputs_sha256"] != inputs_digest) {
    fail<FatalError>(
        "{}: the photo or outline of {} has changed since this set was made; choose another folder",
        folder_.string(), row["source_id"]);
  }
  const bool has_mask = row["mask"].empty() || has_file(folder_, row["mask"], row["mask_sha256"]);
  return has_mask && has_file(folder_, row["filename"], row["sha256"]) ? std::optional(row) : std::nullopt;
}

}  // namespace stimforge
