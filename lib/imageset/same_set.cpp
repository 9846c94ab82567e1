#include "stimforge/imageset/same_set.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/selection_table.hpp"
#include "stimforge/imageset/recorded_folders.hpp"
#include "stimforge/imageset/runner.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;
using Sources = std::unordered_map<std::string_view, const Source*>;

bool is_as_listed(const Source& source, const SelectionRow& row) {
  const auto has_donors = [&](const auto& listed) {
    const auto& [kind, ids] = listed;
    return ids.empty() || (source.donors.contains(kind) &&
                           std::ranges::equal(ids, source.donors.at(kind), {}, {}, &Donor::id));
  };
  return source.instance().id == row.annotation_id && source.mesh == row.mesh &&
         std::ranges::all_of(row.donors, has_donors);
}

bool would_be_made(const ManifestRow& row, const Sources& sources) {
  const auto found = sources.find(row.at("source_id"));
  if (found == sources.end()) return false;
  const Source& source = *found->second;
  const auto view = static_cast<std::size_t>(parse_integer(row.at("view")).value_or(0) - 1);
  const auto gives_donor = [&](const auto& given) {
    return view < given.second.size() && given.second[view].id == row.at("donor_image_id");
  };
  return source.instance().id == row.at("annotation_id") &&
         (row.at("mesh").empty() || source.mesh == row.at("mesh")) &&
         (row.at("donor_image_id").empty() || std::ranges::any_of(source.donors, gives_donor));
}

}  // namespace

void check_same_recipe(const SetRecord& old, const SetRecord& wanted, const Path& folder) {
  if (const auto lines = first_difference(without_folders(old.recipe), without_folders(wanted.recipe))) {
    fail(
        "{} holds a set from another recipe, and was left untouched; choose another folder\n  there: {}\n  "
        "now:   {}",
        folder.string(), lines->first, lines->second);
  }
  // Other conditions could deal a shard other sources.
  if (old.shard != wanted.shard || (!old.shard.is_whole() && old.conditions != wanted.conditions)) {
    fail("{} holds {} in the conditions {}, and was left untouched; each shard needs a folder of its own",
         folder.string(), old.shard.is_whole() ? "the whole set" : "shard " + old.shard.text(),
         join(old.conditions, ", "));
  }
}

void check_same_selection(const SetRecord& old, const Plan& plan, const EarlierWork& earlier,
                          const Path& folder) {
  const Path file = folder / set_files::selection;
  const std::vector<SelectionRow> rows =
      fs::exists(file) ? read_selection(file) : std::vector<SelectionRow>();
  Sources sources;
  for (const Source& source : plan.sources) {
    if (!source.vetoed) sources[source.id] = &source;
  }
  for (const SelectionRow& row : rows) {
    if (row.veto != SelectionRow::Veto::asked || !sources.contains(row.source_id)) continue;
    fail(
        "{}: a source is vetoed, but the set has it; pass this file as --selection, and unless the source "
        "has failed, "
        "give another --out",
        row.where);
  }
  if (old.selection_digest == selection_digest(plan.sources)) return;

  // Only a run that came to its end has listed all that it made. Shards must agree with each other.
  const bool is_known = old.shard.is_whole() && !rows.empty() && fs::exists(folder / set_files::manifest);
  const bool has_failures = fs::exists(folder / set_files::journal);
  const auto is_kept = [&](const SelectionRow& row) {
    if (!sources.contains(row.source_id)) return has_failures || row.veto == SelectionRow::Veto::replaced;
    return row.veto == SelectionRow::Veto::none && is_as_listed(*sources.at(row.source_id), row);
  };
  if (is_known && count_stimuli(plan, plan.recipe.find_conditions(old.conditions)) <= old.stimuli &&
      std::ranges::all_of(rows, is_kept) &&
      earlier.all_rows([&](const ManifestRow& row) { return would_be_made(row, sources); })) {
    return;
  }
  fail(
      "{} holds a set of other sources, donors or meshes, and was left untouched; choose another folder, or "
      "go on with "
      "that set by passing its {} as --selection, with a veto on any source that has failed and is gone",
      folder.string(), set_files::selection);
}

}  // namespace stimforge
