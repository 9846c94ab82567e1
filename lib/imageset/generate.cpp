#include "stimforge/imageset/generate.hpp"

#include <algorithm>
#include <atomic>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/selection_table.hpp"
#include "stimforge/imageset/earlier_work.hpp"
#include "stimforge/imageset/gallery.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/runner.hpp"
#include "stimforge/imageset/set_folder.hpp"

namespace stimforge {
namespace {

void check_same_set(const SetRecord& old, const SetRecord& wanted, const Path& folder) {
  const auto old_lines = split(old.recipe, '\n');
  const auto new_lines = split(wanted.recipe, '\n');
  if (const auto [was, is] = std::ranges::mismatch(old_lines, new_lines); old_lines != new_lines) {
    fail(
        "{} holds a set from another recipe, and was left untouched; choose another folder\n  there: {}\n  "
        "now:   {}",
        folder.string(), was == old_lines.end() ? "" : *was, is == new_lines.end() ? "" : *is);
  }
  if (old.selection_digest != wanted.selection_digest) {
    fail(
        "{} holds a set of other sources, donors or meshes, and was left untouched; choose another folder, "
        "or go on "
        "with that set by passing its {} as --selection",
        folder.string(), set_files::selection);
  }
}

void save(const Stimulus& stimulus, const Path& folder) {
  try {
    if (!stimulus.mask_png.empty()) write_file(folder / stimulus.row.at("mask"), stimulus.mask_png);
    write_file(folder / stimulus.row.at("filename"), stimulus.png);
  } catch (const Error& error) {
    throw FatalError(error.what());
  }
}

}  // namespace

void check_output_folder(const Path& folder) {
  if (is_vacant(folder)) return;
  with_context(fmt::format("{} is not empty, and was left untouched; choose another folder", folder.string()),
               [&] { read_set_record(folder); });
}

GenerateSummary generate(const Plan& plan, const Path& folder,
                         const std::vector<std::string>& condition_names, const Progress& progress) {
  std::vector<const Condition*> conditions = plan.recipe.find_conditions(condition_names);
  check_output_folder(folder);
  const FolderClaim claim(folder);
  SetRecord record{resolved_toml(plan.recipe), {}, 0, selection_digest(plan.sources)};
  if (!is_vacant(folder)) {
    const SetRecord old = read_set_record(folder);
    check_same_set(old, record, folder);
    std::vector<std::string> names = old.conditions;
    for (const Condition* condition : conditions) names.push_back(condition->name);
    conditions = plan.recipe.find_conditions(names);
  }
  for (const Condition* condition : conditions) record.conditions.push_back(condition->name);
  record.stimuli = count_stimuli(plan, conditions);

  // First, since it is what tells a later run that the folder is this set's.
  write_set_record(folder, record);
  const std::vector<std::string> columns = manifest_columns(plan.recipe);
  const EarlierWork earlier(folder, columns);
  // An existing one may hold the user's vetoes and notes.
  if (!std::filesystem::exists(folder / set_files::selection)) {
    write_file(folder / set_files::selection, selection_csv(plan.sources, plan.recipe.frame));
  }

  AtomicFile manifest(folder / set_files::manifest);
  manifest.write(csv_line(columns));
  GalleryWriter gallery(folder / set_files::gallery, "Imageset", record.conditions, plan.recipe.frame.size);
  std::atomic<std::size_t> kept = 0;
  const auto make = [&](StimulusMaker& maker, const Condition& condition) {
    if (auto row = earlier.find_intact(maker.stimulus_id(condition), maker.inputs_digest())) {
      ++kept;
      return *std::move(row);
    }
    Stimulus stimulus = maker.make(condition);
    save(stimulus, folder);
    return std::move(stimulus.row);
  };
  const auto collect = [&](const ItemResult& result) {
    std::string lines;
    for (const ManifestRow& row : result.rows) lines += manifest_line(row, columns);
    append_file(folder / set_files::journal, lines);
    manifest.write(lines);
    gallery.add(result.item.label(plan.recipe), result.rows);
  };
  const std::size_t failures = run_items(plan, conditions, make, collect, progress);

  manifest.commit();
  gallery.finish(failures == 0 ? ""
                               : fmt::format("This set is unfinished: {} of its sources failed.", failures));
  if (failures > 0) {
    fail(
        "{} is unfinished: {} of its sources failed, as named above. The rest are written; mend the cause "
        "and run "
        "the same command again",
        folder.string(), failures);
  }
  std::filesystem::remove(folder / set_files::journal);
  return {record.stimuli, kept};
}

}  // namespace stimforge
