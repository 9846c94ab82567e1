#include "stimforge/dataset/donors.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/category_donors.hpp"

namespace stimforge {
namespace {

/// One view of one source.
struct Seat {
  Donor* donor;
  const Source* source;
  std::size_t slot;
  /// Its position among its category's seats.
  std::size_t turn;
};

class DonorAssigner {
 public:
  DonorAssigner(const std::vector<Source*>& sources, const DonorRequest& request, const Progress& progress)
      : request_(request),
        progress_(progress),
        pool_(request.pool, request.select, request.options),
        choices_(request.select.categories.size()),
        uses_(request.pool.photos.size()),
        uses_by_slot_(choices_.size()) {
    std::vector<std::size_t> turns(choices_.size());
    for (Source* source : sources) {
      const auto& categories = request.select.categories;
      const std::size_t slot = std::ranges::find(categories, source->category) - categories.begin();
      source->donors[request.kind].resize(request.views);
      for (Donor& donor : source->donors[request.kind]) {
        (donor.id.empty() ? open_ : kept_).push_back({&donor, source, slot, turns[slot]++});
      }
    }
    // Categories take turns, so that the best donors are shared among them.
    std::ranges::stable_sort(open_, {}, &Seat::turn);
  }

  void assign() {
    note_unknown_lookalikes();
    find_kept();
    if (!open_.empty()) gather_choices();
    for (const Seat& seat : open_) take(seat, best_choice(seat.slot));
    improve_by_exchanges();
    std::map<std::string, int> conceded;
    for (const auto& seats : {kept_, open_}) {
      for (const Seat& seat : seats) {
        Donor& donor = *seat.donor;
        donor.id = request_.pool.photos[donor.photo].id;
        donor.flags = DonorPool::flags(cost(seat.slot, donor.photo));
        if (uses_[donor.photo] > 1) donor.flags.insert("donor_reused");
        for (const std::string& flag : donor.flags) ++conceded[flag];
      }
    }
    std::string summary;
    for (const auto& [flag, count] : conceded) summary += fmt::format(", {} {}", count, flag);
    if (conceded.empty()) return;
    progress_.note(fmt::format("{} {}congruent donors{}", kept_.size() + open_.size(),
                               request_.kind == DonorKind::congruent ? "" : "in", summary));
  }

 private:
  [[nodiscard]] unsigned cost(std::size_t slot, std::uint32_t photo) const {
    return pool_.concessions(photo, slot, request_.kind);
  }

  void take(const Seat& seat, std::uint32_t photo) {
    seat.donor->photo = photo;
    ++uses_[photo];
    ++uses_by_slot_[seat.slot][photo];
  }

  // Not an error, since a recipe's list may be used with data that has fewer categories.
  void note_unknown_lookalikes() const {
    std::set<std::string> unknown;
    for (const auto& [category, others] : request_.options.lookalikes) {
      unknown.insert(category);
      unknown.insert(others.begin(), others.end());
    }
    std::erase_if(unknown,
                  [&](const std::string& name) { return request_.pool.find_category(name).has_value(); });
    if (unknown.empty() || request_.pool.categories.empty()) return;
    progress_.note(fmt::format("these lookalikes are not categories of {}, so are not avoided: {}",
                               request_.pool.name, join({unknown.begin(), unknown.end()}, ", ")));
  }

  void find_kept() {
    if (kept_.empty()) return;
    std::unordered_map<std::string, std::uint32_t> by_id;
    for (const std::uint32_t photo : pool_.photos()) by_id[request_.pool.photos[photo].id] = photo;
    std::vector<std::uint32_t> photos;
    for (const Seat& seat : kept_) {
      if (!by_id.contains(seat.donor->id)) {
        fail(
            "{}: '{}' cannot be a donor: it is not in {}, shows one of the set's categories, or has another "
            "licence",
            seat.source->origin, seat.donor->id, request_.pool.name);
      }
      take(seat, photos.emplace_back(by_id[seat.donor->id]));
    }
    pool_.inspect(photos, progress_);
  }

  /// A large pool is ranked by its annotations, and only enough of the best photos are looked at.
  void gather_choices() {
    constexpr std::size_t surplus = 3;
    constexpr std::size_t fewest = 16;
    std::vector<std::uint32_t> shuffled = pool_.photos();
    std::vector<std::uint64_t> keys(uses_.size());
    for (const std::uint32_t photo : shuffled)
      keys[photo] = request_.random.stream(request_.pool.photos[photo].id).bits();
    std::ranges::sort(shuffled, {}, [&](std::uint32_t photo) { return keys[photo]; });

    std::vector<std::uint32_t> usable;
    std::vector<bool> tried(uses_.size());
    for (std::size_t slot = 0; slot < choices_.size(); ++slot) {
      const std::size_t goal =
          usable.size() + fewest + surplus * std::ranges::count(open_, slot, &Seat::slot);
      const std::vector<std::uint32_t> ranked = by_cost(slot, shuffled);
      for (auto next = ranked.begin(); next != ranked.end() && usable.size() < goal;) {
        std::vector<std::uint32_t> batch;
        for (; next != ranked.end() && usable.size() + batch.size() < goal; ++next) {
          if (!tried[*next] && uses_[*next] == 0) batch.push_back(*next);
          tried[*next] = true;
        }
        pool_.inspect(batch, progress_);
        std::ranges::copy_if(batch, std::back_inserter(usable),
                             [&](std::uint32_t photo) { return pool_.is_usable(photo); });
      }
    }
    std::erase_if(shuffled, [&](std::uint32_t photo) { return !pool_.is_usable(photo); });
    if (shuffled.empty()) {
      fail(
          "{}: no photo can be a donor, since each is missing or shows one of the set's categories; give a "
          "folder "
          "of scenes with --backgrounds",
          request_.pool.name);
    }
    for (std::size_t slot = 0; slot < choices_.size(); ++slot) choices_[slot] = by_cost(slot, shuffled);
  }

  [[nodiscard]] std::vector<std::uint32_t> by_cost(std::size_t slot,
                                                   std::vector<std::uint32_t> photos) const {
    std::vector<unsigned> costs(uses_.size());
    for (const std::uint32_t photo : photos) costs[photo] = cost(slot, photo);
    std::ranges::stable_sort(photos, {}, [&](std::uint32_t photo) { return costs[photo]; });
    return photos;
  }

  /// The least used in the category, then the least used of all, then the best. Uses only grow meanwhile, so
  /// a photo's place in the queue need be corrected only when it comes to the front.
  std::uint32_t best_choice(std::size_t slot) {
    const auto& choices = choices_[slot];
    const auto standing = [&](std::uint32_t rank) {
      const auto own = uses_by_slot_[slot].find(choices[rank]);
      return Standing(own == uses_by_slot_[slot].end() ? 0 : own->second, uses_[choices[rank]], rank);
    };
    auto& queue = queues_[slot];
    for (auto rank = static_cast<std::uint32_t>(queue.size()); rank < choices.size(); ++rank)
      queue.push(standing(rank));
    for (;;) {
      const std::uint32_t rank = std::get<2>(queue.top());
      if (queue.top() == standing(rank)) return choices[rank];
      queue.pop();
      queue.push(standing(rank));
    }
  }

  /// The last to choose get the leftovers, which may suit another category better.
  void improve_by_exchanges() {
    constexpr std::size_t reach = 200;
    for (std::size_t i = open_.size(); i-- > 0;) {
      const Seat& a = open_[i];
      for (std::size_t j = i > reach ? i - reach : 0; j < std::min(i + reach, open_.size()); ++j) {
        const Seat& b = open_[j];
        const std::uint32_t first = a.donor->photo;
        const std::uint32_t second = b.donor->photo;
        if (cost(a.slot, first) == 0) break;
        if (cost(a.slot, second) + cost(b.slot, first) >= cost(a.slot, first) + cost(b.slot, second))
          continue;
        auto& of_a = uses_by_slot_[a.slot];
        auto& of_b = uses_by_slot_[b.slot];
        if (of_a[second] >= of_a[first] || of_b[first] >= of_b[second]) continue;
        --of_a[first];
        --of_b[second];
        ++of_a[a.donor->photo = second];
        ++of_b[b.donor->photo = first];
      }
    }
  }

  const DonorRequest& request_;
  const Progress& progress_;
  DonorPool pool_;
  std::vector<Seat> kept_;
  std::vector<Seat> open_;
  /// For each category, the usable photos, best first.
  std::vector<std::vector<std::uint32_t>> choices_;
  using Standing = std::tuple<int, int, std::uint32_t>;
  std::map<std::size_t, std::priority_queue<Standing, std::vector<Standing>, std::greater<>>> queues_;
  std::vector<int> uses_;
  std::vector<std::unordered_map<std::uint32_t, int>> uses_by_slot_;
};

}  // namespace

void assign_donors(const std::vector<Source*>& sources, const DonorRequest& request,
                   const Progress& progress) {
  if (is_by_category(request.kind)) return assign_category_donors(sources, request, progress);
  DonorAssigner(sources, request, progress).assign();
}

}  // namespace stimforge
