#include "stimforge/imageset/store/other_set.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/store/manifest_index.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/selection/selection_table.hpp"

namespace stimforge {
namespace {

/// Returns the ids of the photos whose contents the manifest records.
std::set<std::string> add_shown_photos(const ManifestIndex& manifest, ExcludedPhotos& excluded) {
  std::set<std::string> known;
  for (std::size_t item = 0; item < manifest.items(); ++item) {
    for (ManifestRow& row : manifest.rows_of(item)) {
      excluded.add_address(row["source_url"]);
      for (const std::string& url : split(row["donor_url"], '|')) excluded.add_address(url);
      if (row["photo_sha256"].empty()) continue;
      excluded.add_contents(row["photo_sha256"]);
      known.insert({row["image_id"], row["donor_image_id"]});
      for (const std::string& digest : split(row["donor_sha256"], '|')) excluded.add_contents(digest);
      for (const std::string& id : split(row["donor_image_id"], '|')) known.insert(id);
    }
  }
  return known;
}

}  // namespace

void exclude_photos_of(const Path& set, ExcludedPhotos& excluded, const Progress& progress) {
  const Path selection = set / set_files::selection;
  if (!std::filesystem::is_regular_file(selection)) {
    fail(
        "{}: its photos cannot be excluded, since it {}; give the folder that 'generate' or 'select' wrote",
        set.string(),
        std::filesystem::is_directory(set) ? fmt::format("has no {}", set_files::selection) : "is no folder");
  }
  std::set<std::string> known;
  if (const Path manifest = set / set_files::manifest; std::filesystem::exists(manifest))
    known = add_shown_photos(ManifestIndex(manifest), excluded);

  // The selection also has the photos that the set has yet to use.
  std::set<std::string> named;
  const auto add = [&](const std::string& id, const std::string& file_name) {
    if (!id.empty() && !known.contains(id) && named.insert(id).second) excluded.add_names(id, file_name);
  };
  const Table table = Table::read(selection, {"annotation_id", "image_id", "category", "veto"});
  const auto file_column = table.find_column("file_name");
  for (std::size_t index = 0; const SelectionRow& row : read_selection(selection)) {
    const std::string file_name(file_column ? table.cell(index++, *file_column) : "");
    if (row.veto == SelectionRow::Veto::replaced) continue;
    add(row.image_id, file_name);
    for (const auto& [kind, ids] : row.donors) {
      for (const std::string& id : ids) add(id, "");
    }
  }
  if (named.empty()) return;
  progress.note(
      fmt::format("{} does not record the contents of {} of its photos, so those are excluded by their ids "
                  "and file names.",
                  set.string(), named.size()));
}

}  // namespace stimforge
