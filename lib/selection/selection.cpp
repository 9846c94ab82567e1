#include "stimforge/selection/selection.hpp"

#include <algorithm>
#include <set>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/core/wording.hpp"
#include "stimforge/selection/allotment.hpp"
#include "stimforge/selection/listed_rows.hpp"
#include "stimforge/selection/shortlist.hpp"
#include "stimforge/selection/source_ids.hpp"

namespace stimforge {
namespace {

using Veto = SelectionRow::Veto;

/// Otherwise a wrong folder would show only as too few sources.
void check_finds_photos(const Dataset& dataset) {
  if (dataset.photos.empty() ||
      std::ranges::any_of(dataset.photos, [&](const Photo& photo) { return dataset.is_available(photo); }))
    return;
  fail("{}: none of its photos is in {}{}; {}, for one, is missing. Give --images the folder that holds them",
       dataset.name, dataset.folder.string(), dataset.download ? " or has an http or https coco_url" : "",
       dataset.photos.front().file_name);
}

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
    check_finds_photos(dataset_);
    listed_ = find_listed_rows(request_, is_task_);
    make_shortlists();
    veto_deleted_rows();
    const Allotment allotment = allot(true);
    if (const auto names = crowded_out(allotment); !names.empty()) return select_without(names);
    for (const Shortlist& shortlist : shortlists_) std::ranges::for_each(shortlist.problems, progress_.note);

    std::vector<Source> sources;
    sources.reserve(listed_.size());
    for (const Listed& listed : listed_)
      sources.push_back(to_source(slot_of(listed.category), listed.candidate, listed.row));
    std::vector<Funnel> funnels;
    for (std::size_t slot = 0; slot < categories_.size(); ++slot) {
      for (const std::size_t rank : allotment.chosen(slot))
        sources.push_back(to_source(slot, shortlists_[slot].ranked[rank], nullptr));
      funnels.push_back(final_funnel(slot, allotment));
    }
    progress_.note(tabulate(funnels));
    for (const Funnel& funnel : funnels) check_count(funnel);
    note_other_categories(sources);

    std::ranges::sort(sources, {}, [&](const Source& source) {
      const std::string& photo = source.photo().id;
      return std::tuple(slot_of(source.instance().category), source.vetoed, photo.size(),
                        std::string_view(photo), source.instance_index);
    });
    return sources;
  }

 private:
  [[nodiscard]] std::size_t slot_of(std::uint32_t category) const {
    return std::ranges::find(categories_, category) - categories_.begin();
  }
  [[nodiscard]] std::uint32_t photo_of(const Candidate& candidate) const {
    return dataset_.instances[candidate.instance].photo;
  }
  [[nodiscard]] bool has_rows(std::size_t slot) const {
    return std::ranges::count(listed_, categories_[slot], &Listed::category) > 0;
  }
  [[nodiscard]] std::size_t count_listed(std::size_t slot, Veto veto) const {
    return std::ranges::count_if(listed_, [&](const Listed& listed) {
      return listed.category == categories_[slot] && listed.row->veto == veto;
    });
  }

  bool is_usable(std::size_t slot, std::size_t rank) {
    auto& need = needs_[slot][rank];
    if (!need) need = request_.unmet_need_of(shortlists_[slot].ranked[rank]);
    return need->empty();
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
                     [&](std::size_t rank) { needs_[slot][rank] = request_.unmet_need_of(ranked[rank]); });
    });
  }

  [[nodiscard]] std::size_t wanted(std::size_t slot) const {
    if (request_.options.per_category) return *request_.options.per_category;
    return request_.rows.empty() ? Allotment::all : count_listed(slot, Veto::none);
  }

  /// Without `with_edits`, this is the choice that the user's file showed before it was edited.
  Allotment allot(bool with_edits) {
    std::vector<Allotment::Claim> claims(categories_.size());
    std::vector<std::uint32_t> taken;
    for (std::size_t slot = 0; slot < claims.size(); ++slot) {
      for (const Candidate& candidate : shortlists_[slot].ranked)
        claims[slot].photos.push_back(photo_of(candidate));
      claims[slot].wanted = with_edits ? wanted(slot) - std::min(wanted(slot), count_listed(slot, Veto::none))
                                       : request_.earlier_count.value_or(0);
    }
    for (const Listed& listed : listed_) {
      if (!with_edits && listed.row->veto != Veto::replaced) continue;
      if (listed.row->veto == Veto::none) {
        taken.push_back(photo_of(listed.candidate));
      } else {
        claims[slot_of(listed.category)].vetoed.insert(photo_of(listed.candidate));
      }
    }
    return {std::move(claims), taken,
            [this](std::size_t slot, std::size_t rank) { return is_usable(slot, rank); }};
  }

  // Otherwise a source whose row was deleted, or given other ids, would simply be chosen again.
  void veto_deleted_rows() {
    if (!request_.earlier_count) return;
    std::vector<int> missing(categories_.size(), *request_.earlier_count);
    std::vector<bool> is_listed(dataset_.photos.size());
    for (const Listed& listed : listed_) {
      const bool is_unedited =
          may_have_id(to_source(slot_of(listed.category), listed.candidate, nullptr), listed.row->source_id);
      if (is_unedited && listed.row->veto != Veto::replaced) --missing[slot_of(listed.category)];
      is_listed[photo_of(listed.candidate)] = true;
    }
    const Allotment before = allot(false);
    for (std::size_t slot = 0; slot < categories_.size(); ++slot) {
      // A category without any row may be new to the set.
      if (!has_rows(slot)) continue;
      for (const std::size_t rank : before.chosen(slot)) {
        const Candidate& candidate = shortlists_[slot].ranked[rank];
        if (is_listed[photo_of(candidate)] || missing[slot] <= 0) continue;
        --missing[slot];
        progress_.note(fmt::format("annotation {} is no longer in the selection file, so it counts as vetoed",
                                   dataset_.instances[candidate.instance].id));
        listed_.push_back({&deleted_row_, categories_[slot], candidate});
      }
    }
  }

  /// The categories to leave out: they could have had a source, were it not for the others.
  std::vector<std::string> crowded_out(const Allotment& allotment) {
    std::vector<std::string> names;
    if (request_.has_named_categories || request_.options.per_category) return names;
    for (std::size_t slot = 0; slot < categories_.size(); ++slot) {
      if (!allotment.chosen(slot).empty() || has_rows(slot)) continue;
      std::size_t rank = 0;
      while (rank < needs_[slot].size() && !is_usable(slot, rank)) ++rank;
      if (rank < needs_[slot].size()) names.push_back(request_.options.categories[slot]);
    }
    return names;
  }

  // Anew, since flags and ranks depend on which categories the set has.
  [[nodiscard]] std::vector<Source> select_without(const std::vector<std::string>& names) const {
    progress_.note(fmt::format("Left out, since {}: {}. To choose the categories, give --categories.",
                               request_.rows.empty() ? "other categories took all their photos"
                                                     : "the selection file has none of them",
                               first_few(names, "'")));
    SelectionRequest fewer = request_;
    std::erase_if(fewer.options.categories,
                  [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
    return select_sources(fewer, progress_);
  }

  Funnel final_funnel(std::size_t slot, const Allotment& allotment) {
    Funnel funnel = shortlists_[slot].funnel;
    funnel.category = request_.options.categories[slot];
    funnel.chosen = count_listed(slot, Veto::none) + allotment.chosen(slot).size();
    std::set<std::uint32_t> kept;
    for (const Listed& listed : listed_) {
      if (listed.category == categories_[slot] && listed.row->veto == Veto::none)
        kept.insert(photo_of(listed.candidate));
    }
    for (std::size_t rank = 0; rank < needs_[slot].size(); ++rank) {
      if (kept.contains(photo_of(shortlists_[slot].ranked[rank]))) continue;
      if (allotment.is_vetoed(slot, rank)) {
        funnel.remove("not vetoed");
      } else if (const auto& need = needs_[slot][rank]; need && !need->empty()) {
        funnel.remove(*need);
      } else if (allotment.went_elsewhere(slot, rank)) {
        funnel.remove(one_per_photo_rule);
        ++funnel.photos_taken;
      }
    }
    return funnel;
  }

  void note_other_categories(const std::vector<Source>& sources) const {
    const auto count = std::ranges::count_if(
        sources, [](const Source& source) { return !source.vetoed && !source.other_categories.empty(); });
    if (count == 0) return;
    progress_.note(
        fmt::format("Another of the set's categories is in view in {} of the sources. To rule that out, set "
                    "other_categories = \"never\" under [select].",
                    count));
  }

  void check_count(const Funnel& funnel) const {
    const std::size_t least = request_.options.per_category.value_or(1);
    if (funnel.chosen < least) {
      fail("{}: too few sources of '{}': {}{} wanted, {} eligible; {}", dataset_.name, funnel.category,
           request_.options.per_category ? "" : "at least ", least, funnel.chosen, funnel.explain());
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
    for (const std::uint32_t other : candidate.other_categories)
      source.other_categories.insert(request_.options.categories[slot_of(other)]);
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

std::string SelectionRequest::unmet_need_of(const Candidate& candidate) const {
  if (dataset->download &&
      options.excluded.contains(*dataset, dataset->photo_of(dataset->instances[candidate.instance])))
    return rule_name(Rule::not_excluded);
  if (!unmet_need || candidate.box.empty()) return {};
  return unmet_need(frame_object(*dataset, dataset->instances[candidate.instance], frame));
}

std::vector<Source> select_sources(const SelectionRequest& request, const Progress& progress) {
  return Selector(request, progress).select();
}

}  // namespace stimforge
