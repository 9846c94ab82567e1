#include "stimforge/imageset/rerun/same_set.hpp"

#include <algorithm>
#include <mutex>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/rerun/same_inputs.hpp"
#include "stimforge/imageset/rerun/same_recipe.hpp"
#include "stimforge/imageset/run/provenance.hpp"
#include "stimforge/imageset/run/runner.hpp"
#include "stimforge/imageset/store/file_check.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/selection/selection_table.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;
using Conditions = std::vector<const Condition*>;
using Veto = SelectionRow::Veto;

bool is_as_listed(const Source& source, const SelectionRow& row) {
  const auto has_donors = [&](const auto& listed) {
    const auto& [kind, ids] = listed;
    return ids.empty() || (source.donors.contains(kind) &&
                           std::ranges::equal(ids, source.donors.at(kind), {}, {}, &Donor::id));
  };
  return source.instance().id == row.annotation_id && source.mesh == row.mesh &&
         std::ranges::all_of(row.donors, has_donors);
}

bool would_make(const Source& source, const ManifestRow& row, int view) {
  const std::string& donors = row.at("donor_image_id");
  return source.instance().id == row.at("annotation_id") &&
         (row.at("mesh").empty() || source.mesh == row.at("mesh")) &&
         (donors.empty() || !named_donors(source, donors, view).empty());
}

class Comparison {
 public:
  Comparison(const SetRecord& old, const SetRecord& wanted, const Plan& plan, EarlierWork& earlier)
      : old_(old), wanted_(wanted), plan_(plan), earlier_(earlier), listed_(earlier.sources()) {
    for (const Source& source : plan.sources) {
      if (!source.vetoed) sources_[source.id] = &source;
    }
  }

  Continuation make() {
    const bool is_blank = result_.starts_afresh = made_nothing();
    if (!is_blank) changed_ = check_same_recipe(old_.recipe, wanted_.recipe, plan_, earlier_);
    choose_conditions();
    check_shard();
    check_donors(plan_, result_.conditions);
    earlier_.check_columns(manifest_columns(plan_.recipe),
                           is_blank || old_.recipe != wanted_.recipe || old_.is_earlier_format,
                           recorded_factors(old_.recipe));
    find_failed_sources();
    const Path file = earlier_.folder() / set_files::selection;
    const auto rows = fs::exists(file) ? read_selection(file) : std::vector<SelectionRow>();
    check_vetoes(rows);
    if (!is_blank && old_.selection_digest != wanted_.selection_digest) check_selection(rows);
    check_inputs();
    return result_;
  }

 private:
  [[nodiscard]] std::string folder() const { return earlier_.folder().string(); }
  [[nodiscard]] bool had(const Condition& condition) const {
    return std::ranges::count(old_.conditions, condition.name) > 0 && !changed_.contains(condition.name);
  }

  /// Whether a run came to its end without one stimulus.
  [[nodiscard]] bool made_nothing() const {
    return earlier_.is_unfinished() && earlier_.has_manifest() && listed_.empty() &&
           is_vacant(earlier_.folder() / "images") && is_vacant(earlier_.folder() / "masks");
  }

  void choose_conditions() {
    for (const Condition& condition : plan_.recipe.conditions) {
      if (std::ranges::count(wanted_.conditions, condition.name) > 0 ||
          (had(condition) && earlier_.has_stimuli(plan_, condition.name)))
        result_.conditions.push_back(&condition);
    }
  }

  /// Other conditions could deal a shard other sources.
  [[nodiscard]] bool keeps_its_items() const {
    if (old_.shard.is_whole() || (changed_.empty() && old_.conditions == wanted_.conditions)) return true;
    const bool adds_none =
        std::ranges::all_of(result_.conditions, [&](const Condition* condition) { return had(*condition); });
    if (changed_.empty() && !earlier_.is_unfinished() && !adds_none) return false;
    std::size_t listed = 0;
    for (const std::string& source : listed_) listed += earlier_.views_of(source).size();
    for (ItemCursor cursor(plan_, result_.conditions, old_.shard); const auto item = cursor.next();)
      listed -= earlier_.rows_of(item->source->id, item->view).empty() ? 0 : 1;
    return listed == 0;
  }

  void check_shard() const {
    if (old_.shard == wanted_.shard && keeps_its_items()) return;
    fail("{} holds {} in the conditions {}, and was left untouched; each shard needs a folder of its own",
         folder(), old_.shard.is_whole() ? "the whole set" : "shard " + old_.shard.text(),
         join(old_.conditions, ", "));
  }

  /// Whether as many rows are listed as the conditions make of it. Of a shard, only the views that it lists
  /// count.
  [[nodiscard]] bool is_complete(const std::string& source, const Conditions& conditions) const {
    const std::set<int> views = earlier_.views_of(source);
    std::size_t rows = 0;
    std::string own_sources;
    for (const int view : views) {
      const EarlierWork::Rows listed = earlier_.rows_of(source, view);
      rows += listed.size();
      // A collection's sources are in its condition alone.
      const auto condition =
          std::ranges::find(conditions, listed.begin()->second.at("condition"), &Condition::name);
      if (condition != conditions.end()) own_sources = (*condition)->own_sources();
    }
    const auto count_in = [&](int view) -> std::size_t {
      return std::ranges::count_if(
          conditions, [&](const Condition* condition) { return condition->shows(own_sources, view); });
    };
    const bool has_first = old_.shard.is_whole() || views.contains(0);
    const std::size_t all_views = old_.shard.is_whole() ? plan_.recipe.views : views.size();
    return rows >= (has_first ? count_in(0) + (all_views - 1) * count_in(1) : all_views * count_in(1));
  }

  /// A source that a stopped run had yet to give a new condition has not failed, nor has one in a condition
  /// that failed for all.
  void find_failed_sources() {
    if (!earlier_.is_unfinished()) return;
    Conditions tried = result_.conditions;
    std::erase_if(tried, [&](const Condition* condition) {
      return !had(*condition) || !earlier_.has_ended(condition->name);
    });
    for (const std::string& source : listed_) {
      if (!is_complete(source, tried)) failed_.insert(source);
    }
  }

  void check_vetoes(const std::vector<SelectionRow>& rows) const {
    std::set<std::string_view> used;
    for (const Source& source : plan_.sources) {
      for (const auto& [kind, donors] : source.donors) {
        for (const Donor& donor : donors) used.insert(donor.id);
      }
    }
    for (const SelectionRow& row : rows) {
      const bool has_source = row.veto == Veto::asked && sources_.contains(row.source_id);
      if (!has_source &&
          std::ranges::none_of(row.vetoed_donors, [&](const std::string& id) { return used.contains(id); }))
        continue;
      fail(
          "{}: a {} is vetoed, but the set has it; pass this file as --selection, and unless the source "
          "has failed, give another --out",
          row.where, has_source ? "source" : "donor");
    }
  }

  [[nodiscard]] bool keeps_to(const std::vector<SelectionRow>& rows) const {
    // Changed conditions may need other donors, and bring collections of their own.
    if (!changed_.empty()) {
      const auto is_settled = [&](const std::string& condition) { return !changed_.contains(condition); };
      return std::ranges::count_if(sources_, [&](const auto& entry) {
               return is_settled(entry.second->condition);
             }) <= std::ranges::count_if(rows, [&](const SelectionRow& row) {
               return row.veto != Veto::replaced && is_settled(row.condition);
             });
    }
    const auto is_kept = [&](const SelectionRow& row) {
      if (!sources_.contains(row.source_id)) return earlier_.is_unfinished() || row.veto == Veto::replaced;
      return row.veto == Veto::none &&
             (failed_.contains(row.source_id) || is_as_listed(*sources_.at(row.source_id), row));
    };
    return count_stimuli(plan_, plan_.recipe.find_conditions(old_.conditions)) <= old_.stimuli &&
           std::ranges::all_of(rows, is_kept);
  }

  void check_selection(const std::vector<SelectionRow>& rows) {
    for (const std::string& id : listed_) {
      const auto source = sources_.find(id);
      if (source == sources_.end() ||
          !earlier_.all_rows(id, std::bind_front(would_make, std::cref(*source->second))))
        result_.outdated.insert(id);
    }
    // Only a run that came to its end has listed all that it made. Shards must agree with each other.
    const bool is_known =
        (old_.shard.is_whole() || !changed_.empty()) && !rows.empty() && earlier_.has_manifest();
    const bool keeps_deal = old_.shard.is_whole() || result_.outdated.empty();
    if (is_known && keeps_deal && keeps_to(rows) && std::ranges::includes(failed_, result_.outdated)) return;
    fail(
        "{} holds a set of other sources, donors or meshes, and was left untouched; choose another folder, "
        "or go on with that set by passing its {} as --selection, with a veto on any source that has failed "
        "and is gone",
        folder(), set_files::selection);
  }

  [[nodiscard]] bool is_unchanged(const Source& source, MeshCache& meshes) const {
    if (!has_same_inputs(plan_, source, earlier_, meshes)) return false;
    if (source.dataset->kind != Dataset::Kind::images) return true;
    // Where nothing is left to make, a soft mask cannot matter.
    FileCheck files(earlier_.folder());
    const bool is_done =
        is_complete(source.id, result_.conditions) &&
        earlier_.all_rows(source.id, [&](const ManifestRow& row, int) { return files.has_files_of(row); });
    return is_done || has_same_soft_mask(plan_, source, earlier_);
  }

  void check_inputs() {
    const std::set<std::string> dropped = result_.outdated;
    MeshCache meshes;
    std::mutex mutex;
    for_each_index(plan_.sources.size(), [&](std::size_t i) {
      const Source& source = plan_.sources[i];
      if (source.vetoed || !listed_.contains(source.id) || dropped.contains(source.id) ||
          is_unchanged(source, meshes))
        return;
      if (!failed_.contains(source.id)) {
        fail(
            "{} was left untouched: {}, or its outline, donor or mesh, has changed since the set was made; "
            "restore it, or choose another folder",
            folder(), source.dataset->path_of(source.photo()).string());
      }
      const std::scoped_lock lock(mutex);
      result_.outdated.insert(source.id);
    });
  }

  const SetRecord& old_;
  const SetRecord& wanted_;
  const Plan& plan_;
  EarlierWork& earlier_;
  /// The plan's, by id, without the vetoed.
  std::unordered_map<std::string_view, const Source*> sources_;
  /// The sources that have rows, and those of them that failed in some condition.
  std::set<std::string> listed_;
  std::set<std::string> failed_;
  /// The conditions in which the recipes differ.
  std::set<std::string> changed_;
  Continuation result_;
};

}  // namespace

Continuation continue_set(const SetRecord& old, const SetRecord& wanted, const Plan& plan,
                          EarlierWork& earlier) {
  return Comparison(old, wanted, plan, earlier).make();
}

void check_same_targets(const Continuation& continuation, const SetTargets& targets,
                        const EarlierWork& earlier) {
  std::map<std::string, std::string> digests;
  for (const Condition* condition : continuation.conditions) {
    std::string digest = targets.digest(*condition);
    if (!digest.empty() && earlier.has_ended(condition->name)) digests[condition->name] = std::move(digest);
  }
  if (digests.empty()) return;
  const auto is_current = [&](const ManifestRow& row, int) {
    const auto digest = digests.find(row.at("condition"));
    return digest == digests.end() || digest->second == row.at(target_column);
  };
  for (const std::string& source : earlier.sources()) {
    if (continuation.outdated.contains(source) || earlier.all_rows(source, is_current)) continue;
    fail(
        "{} was left untouched: its stimuli share a set-wide target or gain, which a changed source or "
        "condition would move; restore it, or choose another folder",
        earlier.folder().string());
  }
}

}  // namespace stimforge
