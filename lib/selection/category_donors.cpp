#include "stimforge/selection/category_donors.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "stimforge/core/box_fill.hpp"
#include "stimforge/core/error.hpp"

namespace stimforge {
namespace {

struct CategorySeat {
  const Source* source;
  Donor* donor;
  /// The category that its donor must show.
  std::size_t slot;
  LicenseTerms terms;
};

class CategoryDonors {
 public:
  CategoryDonors(const DonorRequest& request, const Progress& progress)
      : request_(request),
        progress_(progress),
        pool_(request.pool),
        slot_of_(pool_.categories.size(), no_slot),
        queues_(request.select.categories.size()) {
    for (std::size_t slot = 0; slot < queues_.size(); ++slot) {
      if (const auto category = pool_.find_category(request.select.categories[slot]))
        slot_of_[*category] = slot;
    }
    for (std::uint32_t index = 0; index < pool_.photos.size(); ++index) {
      const Photo& photo = pool_.photos[index];
      const std::set<std::size_t> slots = slots_in(photo);
      if (slots.empty() || !request.select.allows_license(photo) || request.vetoed.contains(photo.id))
        continue;
      by_id_[photo.id] = index;
      for (const std::size_t slot : slots)
        queues_[slot].waiting.emplace_back(slots.size(), request.random.stream(photo.id).bits(), index);
    }
    for (Queue& queue : queues_) std::ranges::sort(queue.waiting, std::greater());
  }

  /// Completes a donor that a selection file names. For a random category, any that it shows will do.
  Donor kept(const CategorySeat& seat) {
    const std::string& id = seat.donor->id;
    std::size_t slot = seat.slot;
    const auto found = by_id_.find(id);
    if (found != by_id_.end()) {
      request_.check_kept(*seat.source, seat.terms, found->second);
      const std::set<std::size_t> slots = slots_in(pool_.photos[found->second]);
      if (request_.kind == DonorKind::random_category && !slots.contains(slot)) slot = *slots.begin();
      if (const auto donor = as_donor(found->second, slot); donor && slots.contains(slot)) {
        ++uses_[donor->photo];
        return *donor;
      }
    }
    fail(
        "{}: '{}' cannot be a donor: it is not in {}, shows no {}, has too little background, or has another "
        "licence",
        seat.source->origin, id, pool_.name, request_.select.categories[slot]);
  }

  /// The best photo of a category that is still unused, or else its least used one.
  Donor chosen(const CategorySeat& seat) {
    const Source& source = *seat.source;
    const std::size_t slot = seat.slot;
    Queue& queue = queues_[slot];
    const auto rank = [&](const Donor& donor) {
      // Two conditions of one source should not be the same picture.
      const bool is_the_sources_already = std::ranges::any_of(source.donors, [&](const auto& others) {
        return others.first != request_.kind && std::ranges::count(others.second, donor.id, &Donor::id) > 0;
      });
      const bool is_barred = donor.id == source.photo().id || !request_.goes_with(seat.terms, donor.photo);
      return std::tuple(is_barred, is_the_sources_already, uses_[donor.photo]);
    };
    const auto is_fresh = [&](const Donor& donor) { return rank(donor) == std::tuple(false, false, 0); };
    while (!queue.waiting.empty() && (queue.usable.empty() || !is_fresh(queue.usable.back()))) {
      if (const auto donor = as_donor(std::get<2>(queue.waiting.back()), slot))
        queue.usable.push_back(*donor);
      queue.waiting.pop_back();
    }
    auto best = queue.usable.rbegin();
    if (best != queue.usable.rend() && !is_fresh(*best))
      best = std::ranges::min_element(queue.usable.rbegin(), queue.usable.rend(), {}, rank);
    if (best == queue.usable.rend() || std::get<0>(rank(*best))) {
      fail("{}: no other photo of the category '{}' has enough background to be a donor{}", pool_.name,
           request_.select.categories[slot],
           request_.select.wants_shareable()
               ? fmt::format(", and a licence that can be combined with that of {}", source.id)
               : "");
    }
    ++uses_[best->photo];
    return *best;
  }

  [[nodiscard]] bool is_reused(const Donor& donor) const { return uses_.at(donor.photo) > 1; }

 private:
  static constexpr std::size_t no_slot = -1;

  struct Queue {
    /// Best last: how many of the set's categories a photo shows, a random key, and the photo.
    std::vector<std::tuple<std::size_t, std::uint64_t, std::uint32_t>> waiting;
    std::vector<Donor> usable;
  };

  [[nodiscard]] std::set<std::size_t> slots_in(const Photo& photo) const {
    std::set<std::size_t> slots;
    for (const std::uint32_t index : photo.instances) slots.insert(slot_of_[pool_.instances[index].category]);
    slots.erase(no_slot);
    return slots;
  }

  /// Every object of the set's categories is erased, or it would compete with the one pasted on top.
  [[nodiscard]] std::optional<Donor> as_donor(std::uint32_t index, std::size_t slot) const {
    constexpr double least_tile_share = 0.1;
    const Photo& photo = pool_.photos[index];
    if (!pool_.is_available(photo) || request_.select.excluded.contains(pool_, photo)) return std::nullopt;
    Donor donor{.id = photo.id, .photo = index, .category = request_.select.categories[slot]};
    for (const std::uint32_t instance : photo.instances) {
      if (slot_of_[pool_.instances[instance].category] == no_slot) continue;
      RunMask outline;
      try {
        outline = pool_.outline(pool_.instances[instance]);
      } catch (const Error& error) {
        progress_.note(fmt::format("passed over as a donor: {}", error.what()));
      }
      if (outline.empty()) return std::nullopt;
      donor.erased |= with_slivers(outline.box(), photo.size);
    }
    if (largest_strip(donor.erased, photo.size).area() < least_tile_share * photo.size.area())
      return std::nullopt;
    if (slots_in(photo).size() > 1) donor.flags.insert("donor_other_category");
    return donor;
  }

  const DonorRequest& request_;
  const Progress& progress_;
  const Dataset& pool_;
  std::vector<std::size_t> slot_of_;
  std::vector<Queue> queues_;
  std::unordered_map<std::string, std::uint32_t> by_id_;
  std::unordered_map<std::uint32_t, int> uses_;
};

/// Random categories are dealt as a Latin square, so that a background's says nothing of the object's.
std::vector<CategorySeat> seats_of(const std::vector<Source*>& sources, const DonorRequest& request) {
  const auto& categories = request.select.categories;
  std::vector<std::size_t> order(categories.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::size_t> turns = order;
  Random random = request.random.stream("categories");
  random.shuffle(order);
  random.shuffle(turns);

  std::vector<CategorySeat> seats;
  for (Source* source : sources) {
    const std::size_t own = std::ranges::find(categories, source->category) - categories.begin();
    source->donors[request.kind].resize(request.views);
    for (int view = 0; Donor& donor : source->donors[request.kind]) {
      std::size_t slot = own;
      if (request.kind == DonorKind::next_category) slot = (own + 1) % categories.size();
      if (request.kind == DonorKind::random_category) slot = order[turns[own]++ % categories.size()];
      seats.push_back({source, &donor, slot, request.terms_for(*source, view++)});
    }
  }
  return seats;
}

}  // namespace

void assign_category_donors(const std::vector<Source*>& sources, const DonorRequest& request,
                            const Progress& progress) {
  const std::vector<CategorySeat> seats = seats_of(sources, request);
  CategoryDonors donors(request, progress);
  for (const CategorySeat& seat : seats) {
    if (!seat.donor->id.empty()) *seat.donor = donors.kept(seat);
  }
  for (const CategorySeat& seat : seats) {
    if (seat.donor->id.empty()) *seat.donor = donors.chosen(seat);
  }
  int reused = 0;
  for (const CategorySeat& seat : seats) {
    if (!donors.is_reused(*seat.donor)) continue;
    seat.donor->flags.insert("donor_reused");
    ++reused;
  }
  if (reused > 0) {
    progress.note(fmt::format("{} {} donors, {} donor_reused", seats.size(),
                              donor_kind_names()[static_cast<int>(request.kind)], reused));
  }
}

}  // namespace stimforge
