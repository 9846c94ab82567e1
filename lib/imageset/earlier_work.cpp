#include "stimforge/imageset/earlier_work.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/imageset/stimulus_maker.hpp"
#include "stimforge/io/sha256.hpp"

namespace stimforge {

bool has_file(const Path& folder, const std::string& name, const std::string& digest) {
  return stays_inside(name) && std::filesystem::is_regular_file(folder / name) &&
         sha256(read_file(folder / name)) == digest;
}

EarlierWork::EarlierWork(Path folder, const std::vector<std::string>& columns)
    : folder_(std::move(folder)), header_(csv_line(columns)) {
  const Path manifest = folder_ / set_files::manifest;
  if (std::filesystem::exists(manifest)) {
    const Table& table =
        tables_.emplace_back(with_context("the manifest is damaged; remove it to make the set again",
                                          [&] { return Table::read(manifest, {"stimulus_id"}); }));
    if (table.header() != columns) {
      fail("{}: its columns have been edited, and would be lost; move it out of the folder first",
           manifest.string());
    }
  }

  const Path journal = folder_ / set_files::journal;
  if (std::filesystem::exists(journal)) {
    // A kill can cut the last line short, and a crash can garble more. Such rows are simply made again.
    std::string whole_lines = read_file(journal);
    whole_lines.erase(whole_lines.rfind('\n') + 1);
    try {
      if (whole_lines.starts_with(header_)) {
        tables_.push_back(Table::parse(whole_lines, journal.string(), {"stimulus_id"}));
        journal_length_ = whole_lines.size();
      }
    } catch (const Error&) {
      journal_length_ = 0;
    }
  }

  for (std::size_t table = 0; table < tables_.size(); ++table) {
    for (std::size_t row = 0; row < tables_[table].rows(); ++row)
      rows_[std::string(tables_[table].cell(row, 0))] = {table, row};
  }
}

void EarlierWork::check_inputs(const Plan& plan) const {
  // Donor, mesh and digest, by source.
  std::unordered_map<std::string_view, std::set<std::array<std::string_view, 3>>> inputs;
  for (const Table& table : tables_) {
    const std::array columns = {table.column("source_id"), table.column("donor_image_id"),
                                table.column("mesh"), table.column("inputs_sha256")};
    for (std::size_t row = 0; row < table.rows(); ++row) {
      inputs[table.cell(row, columns[0])].insert(
          {table.cell(row, columns[1]), table.cell(row, columns[2]), table.cell(row, columns[3])});
    }
  }
  MeshCache meshes;
  for_each_index(plan.sources.size(), [&](std::size_t i) {
    const Source& source = plan.sources[i];
    if (source.vetoed || !inputs.contains(source.id)) return;
    const Path path = source.dataset->path_of(source.photo());
    const std::string source_digest = inputs_digest(source, read_file(path));
    for (const auto& [donor, mesh, digest] : inputs.at(source.id)) {
      if (stimulus_inputs_digest(plan, source, source_digest, donor, mesh, meshes) == digest) continue;
      fail(
          "{} was left untouched: {}, or its outline, donor or mesh, has changed since the set was made; "
          "restore it, or choose another folder",
          folder_.string(), path.string());
    }
  });
}

bool EarlierWork::all_rows(const std::function<bool(const ManifestRow&)>& holds) const {
  return std::ranges::all_of(rows_, [&](const auto& listed) {
    return holds(manifest_row(tables_[listed.second.first], listed.second.second));
  });
}

void EarlierWork::start_journal() const {
  const Path journal = folder_ / set_files::journal;
  if (journal_length_ == 0) return write_file(journal, header_);
  std::filesystem::resize_file(journal, journal_length_);
}

std::optional<ManifestRow> EarlierWork::find_intact(const std::string& stimulus_id) const {
  const auto found = rows_.find(stimulus_id);
  if (found == rows_.end()) return std::nullopt;
  ManifestRow row = manifest_row(tables_[found->second.first], found->second.second);
  const bool has_mask = row["mask"].empty() || has_file(folder_, row["mask"], row["mask_sha256"]);
  return has_mask && has_file(folder_, row["filename"], row["sha256"]) ? std::optional(row) : std::nullopt;
}

}  // namespace stimforge
