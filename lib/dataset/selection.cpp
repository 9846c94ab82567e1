#include "stimforge/dataset/selection.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/allotment.hpp"
#include "stimforge/dataset/shortlist.hpp"

namespace stimforge {
namespace {

using Veto = SelectionRow::Veto;

/// A row of the user's selection, found in the data.
struct Listed {
  const SelectionRow* row;
  std::size_t slot;
  Candidate candidate;
};

/// A slot is a position in the request's list of categories.
class Selector {
 public:
  Selector(const SelectionRequest& request, const Progress& progress)
      : request_(request),
        dataset_(*request.dataset),
        progress_(progress),
        is_task_(dataset_.categories.size()) {
    for (const std::string& name : request.options.categories) {
      const auto category = dataset_.find_category(name);
      if (!category) fail("{}: {}", dataset_.name, unknown_name("category", name, dataset_.categories));
      if (is_task_[*category]) fail("the category '{}' is listed twice", name);
      is_task_[*category] = true;
      categories_.push_back(*category);
    }
  }

  std::vector<Source> select() {
    find_listed_rows();
    make_shortlists();
    veto_deleted_rows();
    const Allotment allotment = allot(true);

    std::vector<Source> sources;
    sources.reserve(listed_.size());
    for (const Listed& listed : listed_)
      sources.push_back(to_source(listed.slot, listed.candidate, listed.row));
    std::vector<Funnel> funnels;
    for (std::size_t slot = 0; slot < categories_.size(); ++slot) {
      for (const std::size_t rank : allotment.chosen(slot))
        sources.push_back(to_source(slot, shortlists_[slot].ranked[rank], nullptr));
      funnels.push_back(final_funnel(slot, allotment));
    }
    progress_.note(tabulate(funnels));
    for (const Funnel& funnel : funnels) check_count(funnel);

    std::ranges::sort(sources, {}, [&](const Source& source) {
      const std::string& photo = source.photo().id;
      return std::tuple(slot_of(source.instance()), source.vetoed, photo.size(), std::string_view(photo),
                        source.instance_index);
    });
    return sources;
  }

 private:
  [[nodiscard]] std::size_t slot_of(const Instance& instance) const {
    return std::ranges::find(categories_, instance.category) - categories_.begin();
  }
  [[nodiscard]] std::uint32_t photo_of(const Candidate& candidate) const {
    return dataset_.instances[candidate.instance].photo;
  }
  [[nodiscard]] std::size_t count_listed(std::size_t slot, Veto veto) const {
    return std::ranges::count_if(
        listed_, [&](const Listed& listed) { return listed.slot == slot && listed.row->veto == veto; });
  }

  [[nodiscard]] std::string unmet_need(const Candidate& candidate) const {
    if (!request_.unmet_need || candidate.box.empty()) return {};
    return request_.unmet_need(
        frame_object(dataset_, dataset_.instances[candidate.instance], request_.frame));
  }

  [[nodiscard]] Listed check_row(const SelectionRow& row, const std::vector<std::uint32_t>& matches) const {
    if (matches.empty()) {
      fail("{}: {} has no annotation '{}'{}", row.where, dataset_.name, row.annotation_id,
           lower_case(row.annotation_id).find("e+") == std::string::npos
               ? ""
               : "; a spreadsheet has rounded the id");
    }
    const auto in_photo = [&](std::uint32_t index) {
      return row.image_id.empty() || dataset_.photo_of(dataset_.instances[index]).id == row.image_id;
    };
    if (std::ranges::count_if(matches, in_photo) != 1) {
      fail("{}: annotation {} is in image {}, but image_id is '{}'", row.where, row.annotation_id,
           dataset_.photo_of(dataset_.instances[matches.front()]).id, row.image_id);
    }
    const std::uint32_t index = *std::ranges::find_if(matches, in_photo);
    const Instance& instance = dataset_.instances[index];
    if (!is_task_[instance.category] ||
        (!row.category.empty() && dataset_.find_category(row.category) != instance.category)) {
      fail("{}: annotation {} is of the category '{}'", row.where, instance.id,
           dataset_.categories[instance.category]);
    }
    const auto assessed =
        assess_photo(dataset_, instance.photo, instance.category, is_task_, request_.options, request_.frame);
    const Candidate& candidate = *std::ranges::find(assessed, index, &Candidate::instance);
    if (row.veto == Veto::none) {
      const std::string rule =
          candidate.broken_rule ? rule_name(*candidate.broken_rule) : unmet_need(candidate);
      if (!rule.empty()) {
        fail("{}: annotation {} of {} breaks the rule '{}'", row.where, instance.id,
             dataset_.photo_of(instance).file_name, rule);
      }
    }
    return {&row, slot_of(instance), candidate};
  }

  void find_listed_rows() {
    if (request_.rows.empty()) return;
    std::unordered_map<std::string, std::vector<std::uint32_t>> matches;
    for (const SelectionRow& row : request_.rows) matches[row.annotation_id];
    for (std::uint32_t index = 0; index < dataset_.instances.size(); ++index) {
      if (const auto found = matches.find(dataset_.instances[index].id); found != matches.end())
        found->second.push_back(index);
    }
    std::vector<const SelectionRow*> rows;
    for (const SelectionRow& row : request_.rows) {
      // A vetoed image may have been removed from its folder since.
      const bool is_gone =
          dataset_.kind != Dataset::Kind::annotations && matches.at(row.annotation_id).empty();
      if (row.veto == Veto::none || !is_gone) rows.push_back(&row);
    }
    listed_.resize(rows.size());
    for_each_index(rows.size(), [&](std::size_t i) {
      listed_[i] = check_row(*rows[i], matches.at(rows[i]->annotation_id));
    });

    std::vector<bool> is_used(dataset_.photos.size());
    for (const Listed& listed : listed_) {
      if (listed.row->veto != Veto::none) continue;
      if (is_used[photo_of(listed.candidate)])
        fail("{}: an earlier row uses the same photo", listed.row->where);
      is_used[photo_of(listed.candidate)] = true;
    }
  }

  void make_shortlists() {
    shortlists_.resize(categories_.size());
    needs_.resize(categories_.size());
    for_each_index(categories_.size(), [&](std::size_t slot) {
      const Random random = request_.random.stream(dataset_.categories[categories_[slot]]);
      shortlists_[slot] =
          make_shortlist(dataset_, categories_[slot], is_task_, request_.options, request_.frame, random);
      // Framing a mask is costly, so only the likely choices are checked ahead, while all threads are at
      // hand.
      const auto& ranked = shortlists_[slot].ranked;
      needs_[slot].resize(ranked.size());
      for_each_index(std::min(ranked.size(), wanted(slot)),
                     [&](std::size_t rank) { needs_[slot][rank] = unmet_need(ranked[rank]); });
    });
    for (const Shortlist& shortlist : shortlists_) std::ranges::for_each(shortlist.problems, progress_.note);
  }

  [[nodiscard]] std::size_t wanted(std::size_t slot) const {
    if (request_.options.per_category) return *request_.options.per_category;
    return request_.rows.empty() ? SIZE_MAX : count_listed(slot, Veto::none);
  }

  /// Without `with_edits`, this is the choice that the user's file showed before it was edited.
  Allotment allot(bool with_edits) {
    std::vector<Allotment::Claim> claims(categories_.size());
    std::vector<std::uint32_t> taken;
    for (std::size_t slot = 0; slot < claims.size(); ++slot) {
      for (const Candidate& candidate : shortlists_[slot].ranked)
        claims[slot].photos.push_back(photo_of(candidate));
      claims[slot].wanted = with_edits ? wanted(slot) - std::min(wanted(slot), count_listed(slot, Veto::none))
                                       : request_.earlier_count;
    }
    for (const Listed& listed : listed_) {
      if (!with_edits && listed.row->veto != Veto::replaced) continue;
      if (listed.row->veto == Veto::none) {
        taken.push_back(photo_of(listed.candidate));
      } else {
        claims[listed.slot].vetoed.insert(photo_of(listed.candidate));
      }
    }
    return {std::move(claims), taken, [this](std::size_t slot, std::size_t rank) {
              auto& need = needs_[slot][rank];
              if (!need) need = unmet_need(shortlists_[slot].ranked[rank]);
              return need->empty();
            }};
  }

  // Otherwise a source whose row was deleted, or given other ids, would simply be chosen again.
  void veto_deleted_rows() {
    if (request_.earlier_count == 0) return;
    std::vector<int> missing(categories_.size(), request_.earlier_count);
    std::vector<bool> is_listed(dataset_.photos.size());
    for (const Listed& listed : listed_) {
      const bool is_unedited = listed.row->source_id == to_source(listed.slot, listed.candidate, nullptr).id;
      if (is_unedited && listed.row->veto != Veto::replaced) --missing[listed.slot];
      is_listed[photo_of(listed.candidate)] = true;
    }
    const Allotment before = allot(false);
    for (std::size_t slot = 0; slot < categories_.size(); ++slot) {
      // A category without any row may be new to the set.
      if (std::ranges::count(listed_, slot, &Listed::slot) == 0) continue;
      for (const std::size_t rank : before.chosen(slot)) {
        const Candidate& candidate = shortlists_[slot].ranked[rank];
        if (is_listed[photo_of(candidate)] || missing[slot] <= 0) continue;
        --missing[slot];
        progress_.note(fmt::format("annotation {} is no longer in the selection file, so it counts as vetoed",
                                   dataset_.instances[candidate.instance].id));
        listed_.push_back({&deleted_row_, slot, candidate});
      }
    }
  }

  Funnel final_funnel(std::size_t slot, const Allotment& allotment) {
    Funnel funnel = shortlists_[slot].funnel;
    funnel.category = request_.options.categories[slot];
    funnel.chosen = count_listed(slot, Veto::none) + allotment.chosen(slot).size();
    std::set<std::uint32_t> kept;
    for (const Listed& listed : listed_) {
      if (listed.slot == slot && listed.row->veto == Veto::none) kept.insert(photo_of(listed.candidate));
    }
    for (std::size_t rank = 0; rank < needs_[slot].size(); ++rank) {
      if (kept.contains(photo_of(shortlists_[slot].ranked[rank]))) continue;
      if (allotment.is_vetoed(slot, rank)) {
        funnel.remove("not vetoed");
      } else if (const auto& need = needs_[slot][rank]; need && !need->empty()) {
        funnel.remove(*need);
      } else if (allotment.went_elsewhere(slot, rank)) {
        funnel.remove(one_per_photo_rule);
      }
    }
    return funnel;
  }

  void check_count(const Funnel& funnel) const {
    const std::size_t least = request_.options.per_category.value_or(1);
    if (funnel.chosen < least) {
      fail("{}: too few sources of '{}': {} wanted, {} eligible; {}", dataset_.name, funnel.category, least,
           funnel.chosen, funnel.explain());
    }
    if (request_.options.per_category && funnel.chosen > least) {
      fail(
          "the selection file lists {} sources of '{}', but {} are wanted; veto one, or raise --per-category",
          funnel.chosen, funnel.category, least);
    }
  }

  [[nodiscard]] Source to_source(std::size_t slot, const Candidate& candidate,
                                 const SelectionRow* row) const {
    Source source;
    source.dataset = request_.dataset;
    source.instance_index = candidate.instance;
    source.category = request_.options.categories[slot];
    source.condition = request_.condition;
    source.id = make_source_id(source.category, source.photo().id, source.condition);
    source.box = candidate.box;
    source.flags = candidate.flags;
    if (row == nullptr) return source;
    source.origin = row->where;
    source.vetoed = row->veto != Veto::none;
    if (source.vetoed) return source;
    source.mesh = row->mesh;
    for (const auto& [kind, ids] : row->donors) {
      for (const std::string& id : ids) source.donors[kind].push_back({id});
    }
    return source;
  }

  const SelectionRequest& request_;
  const Dataset& dataset_;
  const Progress& progress_;
  std::vector<bool> is_task_;
  std::vector<std::uint32_t> categories_;
  std::vector<Listed> listed_;
  std::vector<Shortlist> shortlists_;
  /// By slot and rank: the unmet need, "" for none, unset until checked.
  std::vector<std::vector<std::optional<std::string>>> needs_;
  const SelectionRow deleted_row_{{}, Veto::replaced, {}, {}, {}, {}, {}, {}, {}, {}};
};

}  // namespace

std::vector<Source> select_sources(const SelectionRequest& request, const Progress& progress) {
  return Selector(request, progress).select();
}

}  // namespace stimforge
