#include "stimforge/imageset/rerun/earlier_format.hpp"

#include <algorithm>
#include <atomic>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/run/runner.hpp"
#include "stimforge/imageset/store/file_check.hpp"
#include "stimforge/imageset/store/recorded_folders.hpp"
#include "stimforge/imageset/store/set_folder.hpp"

namespace stimforge {
namespace {

Registry operators_of(const Recipe& recipe) {
  Registry registry;
  std::set<std::string> names;
  for (const Condition& condition : recipe.conditions) {
    for (const Step& step : condition.chain) {
      if (names.insert(step.op->name).second) registry.add(*step.op);
    }
  }
  return registry;
}

}  // namespace

bool may_differ_in_earlier_format(const ManifestRow& row, const std::string& column) {
  const bool is_a_steps = std::ranges::count(standard_columns(), column) == 0;
  return !row.contains(column) || (is_a_steps && row.at(column).empty()) || column == target_column ||
         column == "flags";
}

SetRecord read_migrated_record(const Path& folder, const Plan& plan) {
  SetRecord record = read_set_record(folder);
  if (!record.is_earlier_format()) return record;
  with_context(
      fmt::format("{} holds a set from another recipe, and was left untouched; choose another folder",
                  folder.string()),
      [&] {
        record.recipe = resolved_toml(load_recipe(folder / set_files::recipe, operators_of(plan.recipe)));
      });
  return record;
}

std::set<std::string> infer_failed(const EarlierWork& earlier, const std::vector<SelectionRow>& selection) {
  std::set<std::string> failed;
  const ManifestIndex* manifest = earlier.manifest();
  if (!earlier.is_unfinished || manifest == nullptr || !earlier.record.shard.is_whole()) return failed;
  std::map<std::string, std::size_t> rows;
  for (std::size_t item = 0; item < manifest->items(); ++item)
    rows[manifest->source_of(item)] += manifest->rows_of(item).size();
  std::map<std::string, std::size_t> most;
  for (const SelectionRow& row : selection)
    most[row.condition] = std::max(most[row.condition], rows[row.source_id]);
  for (const SelectionRow& row : selection) {
    if (row.veto != SelectionRow::Veto::replaced && rows[row.source_id] < most[row.condition])
      failed.insert(row.source_id);
  }
  return failed;
}

bool lacks_nothing(const EarlierWork& earlier, const SetRecord& wanted) {
  const SetRecord& old = earlier.record;
  // Format 1 had no factors to change.
  if (earlier.is_unfinished || !old.shard.is_whole() || old.conditions != wanted.conditions ||
      old.stimuli != wanted.stimuli ||
      (old.format > 1 && without_folders(old.recipe) != without_folders(wanted.recipe)))
    return false;
  const std::set<std::string> listed = earlier.sources();
  const std::vector<std::string> sources(listed.begin(), listed.end());
  std::atomic<std::size_t> intact = 0;
  for_each_index(sources.size(), [&](std::size_t i) {
    FileCheck files(earlier.folder);
    for (int view = 0; view < earlier.recipe.views; ++view) {
      for (const auto& [id, row] : earlier.rows_of(sources[i], view))
        intact += files.has_files_of(row) ? 1 : 0;
    }
  });
  return intact == wanted.stimuli;
}

EarlierWork::Rows check_same_pixels(const Plan& plan, const SetTargets& targets,
                                    const Continuation& continuation, const EarlierWork& earlier,
                                    const RecipeOutline& recipe, const Progress& progress) {
  const auto refuse = [&](const std::string& cause) {
    fail(
        "{} was made by an earlier release, and was left untouched: {}, so adding to the set would mix two "
        "kinds of stimuli. The set can be used as it is; to make it anew, choose another folder",
        earlier.folder.string(), cause);
  };
  const auto skip_unlisted = [&](const Item& item) {
    const EarlierWork::Rows listed = earlier.rows_of(item.source->id, item.view);
    KeptRows skipped = skipped_rows(plan, item);
    if (!continuation.outdated.contains(item.source->id))
      std::erase_if(skipped,
                    [&](const auto& entry) { return listed.contains(entry.second.at("stimulus_id")); });
    return skipped;
  };
  const auto rebuild = [&](StimulusMaker& maker, const Condition& condition, ItemResult& result) {
    rebuild_beside(earlier.folder, maker, condition, result);
    add_key(result.rows.back(), recipe, condition, result.item.view, maker.digests());
  };
  EarlierWork::Rows gained;
  const auto compare = [&](const ItemResult& result) {
    const EarlierWork::Rows listed = earlier.rows_of(result.item.source->id, result.item.view);
    for (const ManifestRow& rebuilt : result.rows) {
      const std::string& id = rebuilt.at("stimulus_id");
      if (result.kept.contains(id)) continue;
      const ManifestRow& row = listed.at(id);
      // A picture that is lost will be made again in any case.
      if (row.at("sha256") != rebuilt.at("sha256") &&
          FileCheck(earlier.folder).has(image_name(id), row.at("sha256")))
        refuse(fmt::format("this release draws {} otherwise", id));
      for (const auto& [column, cell] : rebuilt) {
        if (may_differ_in_earlier_format(row, column)) gained[id][column] = cell;
      }
    }
  };
  if (run_items(plan, targets, continuation.conditions, rebuild, compare, progress, earlier.record.shard,
                skip_unlisted)
          .any())
    refuse("this release cannot make some of its stimuli, as named above");
  return gained;
}

}  // namespace stimforge
