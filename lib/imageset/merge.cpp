#include "stimforge/imageset/merge.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/selection_table.hpp"
#include "stimforge/imageset/gallery.hpp"
#include "stimforge/imageset/generate.hpp"
#include "stimforge/imageset/item.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/recorded_folders.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/imageset/set_targets.hpp"
#include "stimforge/imageset/verify.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

struct Part {
  SetRecord record;
  Imageset set;
  /// Its manifest's rows in the order in which they were made, since the user may have sorted the file.
  std::vector<std::size_t> rows = {};
  /// By row: the place of its source in the selection, and its view.
  std::vector<std::pair<std::size_t, std::int64_t>> items = {};
};

void check_belong_together(const Part& first, const Part& other) {
  const auto differ = [&](std::string_view what) {
    fail("{} and {} are not shards of one set: they differ in {}", first.set.folder().string(),
         other.set.folder().string(), what);
  };
  const auto selection = [](const Part& part) { return read_file(part.set.folder() / set_files::selection); };
  if (const auto lines =
          first_difference(without_folders(first.record.recipe), without_folders(other.record.recipe)))
    differ(fmt::format("their recipes\n  {}\n  {}", lines->first, lines->second));
  if (first.record.shard.count != other.record.shard.count)
    differ(
        fmt::format("the number of shards, {} and {}", first.record.shard.count, other.record.shard.count));
  if (first.record.conditions != other.record.conditions) differ("their conditions");
  if (first.record.selection_digest != other.record.selection_digest)
    differ("their sources, donors or meshes");
  if (selection(first) != selection(other)) differ(set_files::selection);
}

using Ranks = std::unordered_map<std::string, std::size_t>;

void restore_order(Part& part, const Ranks& sources) {
  const Imageset& set = part.set;
  const std::vector<std::string>& conditions = part.record.conditions;
  std::vector<std::ptrdiff_t> condition_ranks;
  for (std::size_t row = 0; row < set.size(); ++row) {
    const auto source = sources.find(set.cell(row, "source_id"));
    const auto view = parse_integer(set.cell(row, "view"));
    const auto condition = std::ranges::find(conditions, set.cell(row, "condition"));
    if (source == sources.end() || !view || condition == conditions.end())
      fail("{}: its source, view or condition has been edited", set.manifest().where(row));
    part.rows.push_back(row);
    part.items.emplace_back(source->second, *view);
    condition_ranks.push_back(condition - conditions.begin());
  }
  std::ranges::sort(part.rows, {},
                    [&](std::size_t row) { return std::pair(part.items[row], condition_ranks[row]); });
}

/// In the order of their indices.
std::vector<Part> open_parts(const std::vector<Path>& folders) {
  if (folders.empty()) fail<UsageError>("there are no shards to merge");
  std::vector<Part> parts;
  parts.reserve(folders.size());
  for (const Path& folder : folders) {
    parts.push_back({read_set_record(folder), Imageset(folder, Imageset::Extent::whole_or_shard)});
    check_belong_together(parts.front(), parts.back());
  }
  const auto index_of = [](const Part& part) { return part.record.shard.index; };
  std::ranges::stable_sort(parts, {}, index_of);
  if (const auto twin = std::ranges::adjacent_find(parts, {}, index_of); twin != parts.end()) {
    fail("{} and {} are both shard {}", twin->set.folder().string(), (twin + 1)->set.folder().string(),
         twin->record.shard.text());
  }
  const std::size_t count = parts.front().record.shard.count;
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < count; ++index) {
    if (!std::ranges::binary_search(parts, index, {}, index_of)) missing.push_back(std::to_string(index));
  }
  if (!missing.empty()) fail("{} of the {} shards missing: {}", missing.size(), count, join(missing, ","));
  Ranks sources;
  for (const SelectionRow& row : read_selection(parts.front().set.folder() / set_files::selection)) {
    if (row.veto == SelectionRow::Veto::none) sources.emplace(row.source_id, sources.size());
  }
  for (Part& part : parts) restore_order(part, sources);
  return parts;
}

/// Visits the rows of each item in the order of an unsharded run, by undoing the deal.
void for_each_item(const std::vector<Part>& parts,
                   const std::function<void(const std::vector<ManifestRow>&)>& visit) {
  std::vector<std::size_t> next_row(parts.size());
  std::pair<std::size_t, std::int64_t> last;
  for (std::size_t item = 0;; ++item) {
    const std::size_t maker = parts.front().record.shard.maker_of(item);
    const Part& part = parts[maker];
    std::size_t& next = next_row[maker];
    if (next == part.rows.size()) break;
    if (item > 0 && part.items[part.rows[next]] <= last)
      fail("{}: its rows, or those of {}, have been edited", part.set.manifest().name(),
           set_files::selection);
    last = part.items[part.rows[next]];
    std::vector<ManifestRow> rows;
    for (; next < part.rows.size() && part.items[part.rows[next]] == last; ++next)
      rows.push_back(manifest_row(part.set.manifest(), part.rows[next]));
    visit(rows);
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (next_row[i] < parts[i].set.size())
      fail("{}: its rows have been edited", parts[i].set.manifest().name());
  }
}

std::string merged_manifest(const std::vector<Part>& parts, const std::vector<std::string>& columns) {
  for (const Part& part : parts) {
    if (part.set.manifest().header() != columns)
      fail("{}: its columns have been edited", part.set.manifest().name());
  }
  std::string text = csv_line(columns);
  // Of the source in hand, whose views may lie in several shards: digests by donor and mesh.
  std::string source;
  std::map<std::pair<std::string, std::string>, std::string> digests;
  std::map<std::string, std::string> targets;
  for_each_item(parts, [&](const std::vector<ManifestRow>& rows) {
    if (std::exchange(source, rows.front().at("source_id")) != rows.front().at("source_id")) digests.clear();
    for (const ManifestRow& row : rows) {
      const std::string& digest = row.at("inputs_sha256");
      if (digests.try_emplace({row.at("donor_image_id"), row.at("mesh")}, digest).first->second != digest) {
        fail("the shards were made from different photos or outlines of {}", source);
      }
      const auto target = row.find(target_column);
      if (target != row.end() &&
          targets.try_emplace(row.at("condition"), target->second).first->second != target->second)
        fail("the shards matched {} to targets from different photos or outlines", row.at("condition"));
      text += manifest_line(row, columns);
    }
  });
  return text;
}

void check_destination(const Path& folder, const SetRecord& record, const std::string& manifest) {
  if (is_vacant(folder)) return;
  const Path existing = folder / set_files::manifest;
  if (read_set_record(folder) != record || (fs::exists(existing) && read_file(existing) != manifest))
    fail("{} holds another set, and was left untouched; choose another folder", folder.string());
}

void copy_pictures(const Imageset& set, const Path& folder) {
  std::map<std::string, Path> files;
  for (std::size_t row = 0; row < set.size(); ++row) {
    files[set.cell(row, "filename")] = set.image_path(row);
    files[set.cell(row, "mask")] = set.mask_path(row);
  }
  files.erase("");
  const std::vector listed(files.begin(), files.end());
  for_each_index(listed.size(), [&](std::size_t i) {
    write_file(path_within(folder, listed[i].first), read_file(listed[i].second));
  });
}

}  // namespace

std::size_t merge_shards(const std::vector<Path>& shards, const Path& folder, const Registry& registry,
                         const Progress& progress) {
  const std::vector<Part> parts = open_parts(shards);
  const Path& first = parts.front().set.folder();
  const Recipe recipe = load_recipe(first / set_files::recipe, registry);
  const std::string manifest = merged_manifest(parts, manifest_columns(recipe));
  SetRecord record = parts.front().record;
  record.recipe = with_folders(record.recipe, recipe, folder);
  record.shard = {};
  record.stimuli = 0;
  check_output_folder(folder);
  for (const Part& part : parts) {
    verify_files(part.set, progress);
    record.stimuli += part.set.size();
  }

  const FolderClaim claim(folder);
  check_destination(folder, record, manifest);
  write_set_record(folder, record);
  if (!fs::exists(folder / set_files::selection))
    write_file(folder / set_files::selection, read_file(first / set_files::selection));
  std::size_t done = 0;
  progress.advance(done, record.stimuli);
  for (const Part& part : parts) {
    copy_pictures(part.set, folder);
    progress.advance(done += part.set.size(), record.stimuli);
  }
  GalleryWriter gallery(folder / set_files::gallery, set_gallery_title, record.conditions, recipe.frame.size);
  for_each_item(parts, [&](const std::vector<ManifestRow>& rows) {
    const int view = static_cast<int>(parse_integer(rows.front().at("view")).value_or(1)) - 1;
    gallery.add(item_label(rows.front().at("source_id"), view, recipe), rows);
  });
  gallery.finish();
  // Last, since a set without it is unfinished.
  write_file(folder / set_files::manifest, manifest);
  fs::remove(folder / set_files::journal);
  return record.stimuli;
}

}  // namespace stimforge
