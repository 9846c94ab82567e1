#include "stimforge/imageset/earlier_work.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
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
  journal_ = csv_line(columns);
  if (std::filesystem::exists(journal)) {
    // A kill can cut the last line short, and a crash can garble more. Such rows are simply made again.
    std::string whole_lines = read_file(journal);
    whole_lines.erase(whole_lines.rfind('\n') + 1);
    try {
      if (whole_lines.starts_with(journal_)) {
        tables_.push_back(Table::parse(whole_lines, journal.string(), {"stimulus_id"}));
        journal_ = whole_lines;
      }
    } catch (const Error&) {
      journal_ = csv_line(columns);
    }
  }

  for (std::size_t table = 0; table < tables_.size(); ++table) {
    for (std::size_t row = 0; row < tables_[table].rows(); ++row)
      rows_[std::string(tables_[table].cell(row, 0))] = {table, row};
  }
}

void EarlierWork::check_inputs(const Plan& plan) const {
  std::unordered_map<std::string_view, std::string_view> digests;
  for (const Table& table : tables_) {
    const std::size_t source = table.column("source_id");
    const std::size_t digest = table.column("inputs_sha256");
    for (std::size_t row = 0; row < table.rows(); ++row)
      digests[table.cell(row, source)] = table.cell(row, digest);
  }
  for_each_index(plan.sources.size(), [&](std::size_t i) {
    const Source& source = plan.sources[i];
    if (source.vetoed || !digests.contains(source.id)) return;
    const Path path = source.dataset->path_of(source.photo());
    if (inputs_digest(source, read_file(path)) == digests.at(source.id)) return;
    fail(
        "{} was left untouched: {} or its outline has changed since the set was made; restore it, or choose "
        "another folder",
        folder_.string(), path.string());
  });
}

std::optional<ManifestRow> EarlierWork::find_intact(const std::string& stimulus_id) const {
  const auto found = rows_.find(stimulus_id);
  if (found == rows_.end()) return std::nullopt;
  ManifestRow row = manifest_row(tables_[found->second.first], found->second.second);
  const bool has_mask = row["mask"].empty() || has_file(folder_, row["mask"], row["mask_sha256"]);
  return has_mask && has_file(folder_, row["filename"], row["sha256"]) ? std::optional(row) : std::nullopt;
}

}  // namespace stimforge
