#include "stimforge/imageset/generate.hpp"

#include <algorithm>
#include <atomic>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/selection_table.hpp"
#include "stimforge/imageset/earlier_work.hpp"
#include "stimforge/imageset/gallery.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/recorded_folders.hpp"
#include "stimforge/imageset/runner.hpp"
#include "stimforge/imageset/same_set.hpp"

namespace stimforge {
namespace {

std::vector<std::string> names_of(const std::vector<const Condition*>& conditions) {
  std::vector<std::string> names(conditions.size());
  std::ranges::transform(conditions, names.begin(), &Condition::name);
  return names;
}

std::string gallery_notice(std::size_t failures, Shard shard) {
  if (failures > 0) return fmt::format("This set is unfinished: {} of its sources failed.", failures);
  return shard.is_whole() ? "" : fmt::format("This is only shard {} of a set.", shard.text());
}

/// Counts the flags that steps raised. Those of sources and donors were reported when they were chosen.
void count_step_flags(const ItemResult& result, std::map<std::string, std::size_t>& counts) {
  for (const ManifestRow& row : result.rows) {
    for (const std::string& flag : split(row.at("flags"), ' ')) {
      if (!result.item.source->flags.contains(flag) && !flag.starts_with("donor_")) ++counts[flag];
    }
  }
}

/// Whether a donor is reused depends on the other sources, of which one that failed may have been dropped
/// since.
bool has_donors_flags(const ManifestRow& row, const Item& item) {
  const bool is_flagged = std::ranges::count(split(row.at("flags"), ' '), "donor_reused") > 0;
  return row.at("donor_image_id").empty() || std::ranges::any_of(item.source->donors, [&](const auto& given) {
           const Donor& donor = given.second[item.view];
           return donor.id == row.at("donor_image_id") && donor.flags.contains("donor_reused") == is_flagged;
         });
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
                         const std::vector<std::string>& condition_names, const Progress& progress,
                         Shard shard) {
  std::vector<const Condition*> conditions = plan.recipe.find_conditions(condition_names);
  check_donors(plan, conditions);
  check_output_folder(folder);
  const FolderClaim claim(folder);
  SetRecord record{with_folders(resolved_toml(plan.recipe), plan.recipe, folder), names_of(conditions), 0,
                   selection_digest(plan.sources), shard};
  const std::optional<SetRecord> old =
      is_vacant(folder) ? std::nullopt : std::optional(read_set_record(folder));
  if (old) {
    check_same_recipe(*old, record, folder);
    std::ranges::copy(old->conditions, std::back_inserter(record.conditions));
    conditions = plan.recipe.find_conditions(record.conditions);
    record.conditions = names_of(conditions);
    check_donors(plan, conditions);
  }
  record.stimuli = count_stimuli(plan, conditions, shard);

  const std::vector<std::string> columns = manifest_columns(plan.recipe);
  const EarlierWork earlier(folder, columns);
  if (old) check_same_selection(*old, plan, earlier, folder);
  earlier.check_inputs(plan);
  const SetTargets targets(plan, conditions, progress);

  // The record tells a later run that a new folder is this set's. An old set is marked before anything in it
  // changes.
  if (!old) write_set_record(folder, record);
  earlier.start_journal();
  // An existing one may hold the user's vetoes and notes.
  if (!std::filesystem::exists(folder / set_files::selection) ||
      (old && old->selection_digest != record.selection_digest))
    write_selection(folder, selection_csv(plan.sources, plan.recipe.frame, plan.selected_with));
  if (old) write_set_record(folder, record);

  AtomicFile manifest(folder / set_files::manifest);
  manifest.write(csv_line(columns));
  GalleryWriter gallery(folder / set_files::gallery, set_gallery_title, record.conditions,
                        plan.recipe.frame.size);
  std::atomic<std::size_t> kept = 0;
  const auto make = [&](StimulusMaker& maker, const Condition& condition, ItemResult& result) {
    auto row = earlier.find_intact(maker.stimulus_id(condition));
    if (row && (*row)[target_column] == targets.digest(condition) && has_donors_flags(*row, result.item)) {
      ++kept;
      return result.rows.push_back(*std::move(row));
    }
    Stimulus stimulus = maker.make(condition);
    save(stimulus, folder);
    result.rows.push_back(std::move(stimulus.row));
  };
  std::map<std::string, std::size_t> flagged;
  const auto collect = [&](const ItemResult& result) {
    count_step_flags(result, flagged);
    std::string lines;
    for (const ManifestRow& row : result.rows) lines += manifest_line(row, columns);
    append_file(folder / set_files::journal, lines);
    manifest.write(lines);
    gallery.add(result.item.label(plan.recipe), result.rows);
  };
  const std::size_t failures = run_items(plan, targets, conditions, make, collect, progress, shard);

  for (const auto& [flag, count] : flagged)
    progress.note(fmt::format("Steps flagged {} of the stimuli as {}; see the manifest.", count, flag));
  manifest.commit();
  gallery.finish(gallery_notice(failures, shard));
  if (failures > 0) {
    fail(
        "{} is unfinished: {} of its sources failed, as named above. The rest are written; mend or remove "
        "those, and run the same command again",
        folder.string(), failures);
  }
  std::filesystem::remove(folder / set_files::journal);
  return {record.stimuli, kept};
}

}  // namespace stimforge
