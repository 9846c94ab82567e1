#include "stimforge/imageset/merge.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/imageset/generate.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/review/gallery.hpp"
#include "stimforge/imageset/run/item.hpp"
#include "stimforge/imageset/run/parallel_progress.hpp"
#include "stimforge/imageset/shards/shard_parts.hpp"
#include "stimforge/imageset/store/choice_pictures.hpp"
#include "stimforge/imageset/store/recorded_folders.hpp"
#include "stimforge/imageset/store/set_folder.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

bool is_merged_manifest(const Path& path, const ShardParts& shards, const std::vector<std::string>& columns) {
  const InputFile file(path);
  std::uint64_t offset = 0;
  const auto goes_on_with = [&](const std::string& lines) {
    std::string there(std::min<std::uint64_t>(lines.size(), file.size() - offset), '\0');
    file.read(offset, there);
    offset += there.size();
    return there == lines;
  };
  bool is_same = goes_on_with(csv_line(columns));
  for (std::size_t index = 0; is_same && index < shards.items(); ++index)
    is_same = goes_on_with(manifest_lines(shards.item(index).rows, columns));
  return is_same && offset == file.size();
}

void check_destination(const Path& folder, const SetRecord& record, const ShardParts& shards,
                       const std::vector<std::string>& columns) {
  if (is_vacant(folder)) return;
  const Path existing = folder / set_files::manifest;
  if (read_set_record(folder) != record ||
      (fs::exists(existing) && !is_merged_manifest(existing, shards, columns)))
    fail("{} holds another set, and was left untouched; choose another folder", folder.string());
}

}  // namespace

std::size_t merge_shards(const std::vector<Path>& folders, const Path& folder, const Registry& registry,
                         const Progress& progress) {
  ShardParts shards(folders);
  const IndexedSet& first = shards.parts().front();
  const Recipe recipe = load_recipe(first.folder / set_files::recipe, registry);
  const std::vector<std::string> columns =
      first.record.is_earlier_format() ? first.manifest.header() : manifest_columns(recipe);
  SetRecord record = first.record;
  record.recipe = with_folders(record.recipe, recipe, folder);
  record.shard = {};
  record.stimuli = 0;
  for (const IndexedSet& part : shards.parts()) record.stimuli += part.record.stimuli;
  check_output_folder(folder);
  shards.check_contents(columns, progress);

  const FolderClaim claim(folder);
  check_destination(folder, record, shards, columns);
  write_set_record(folder, record);
  if (!fs::exists(folder / set_files::selection))
    write_file(folder / set_files::selection, read_file(first.folder / set_files::selection));
  for_each_with_progress(shards.items(), progress, [&](std::size_t index) {
    const ShardParts::Item item = shards.item(index);
    for (const std::string& name : item.files)
      write_file(path_within(folder, name), read_file(item.folder / name));
  });
  if (read_choice_pictures(folder).empty()) write_choice_pictures(read_choice_pictures(first.folder), folder);
  GalleryWriter gallery(folder / set_files::gallery, set_gallery_title, record.conditions, recipe.frame.size);
  AtomicFile manifest(folder / set_files::manifest);
  manifest.write(csv_line(columns));
  for (std::size_t index = 0; index < shards.items(); ++index) {
    const ShardParts::Item item = shards.item(index);
    gallery.add(item_label(item.rows.front().at("source_id"), item.view, recipe.views), item.rows);
    manifest.write(manifest_lines(item.rows, columns));
  }
  gallery.finish();
  // Last, since a set without it is unfinished.
  manifest.commit();
  fs::remove(folder / set_files::journal);
  return record.stimuli;
}

}  // namespace stimforge
