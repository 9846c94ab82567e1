#include "stimforge/exports/design/distractors.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace stimforge {
namespace {

class Market {
 public:
  Market(std::span<Schedule> schedules, std::size_t categories)
      : schedules_(schedules),
        categories_(categories),
        counts_(schedules.size() * categories),
        totals_(categories) {
    for (std::size_t source = 0; source < schedules.size(); ++source) {
      for (const std::size_t distractor : schedules[source].distractors) {
        ++count(source, distractor);
        ++totals_[distractor];
      }
    }
  }

  void settle() {
    for (const Reach reach : {Reach::round, Reach::category, Reach::set}) {
      for_each_visible([&](const Slot& slot) {
        if (const auto partner = find_partner(slot, reach)) {
          const std::size_t given = at(slot);
          replace(slot, at(*partner));
          replace(*partner, given);
        }
      });
    }
    for_each_visible([&](const Slot& slot) { replace(slot, least_used(slot.source)); });
  }

 private:
  /// Where a partner is sought: in the same category and round, the same category, or the same round.
  enum class Reach { round, category, set };
  struct Slot {
    std::size_t source;
    std::size_t round;
  };

  std::size_t& at(const Slot& slot) { return schedules_[slot.source].distractors[slot.round]; }
  int& count(std::size_t source, std::size_t distractor) {
    return counts_[source * categories_ + distractor];
  }

  [[nodiscard]] bool allows(std::size_t source, std::size_t distractor) const {
    const Schedule& schedule = schedules_[source];
    return distractor != schedule.category && std::ranges::count(schedule.also_shown, distractor) == 0;
  }

  void for_each_visible(const auto& action) {
    for (std::size_t source = 0; source < schedules_.size(); ++source) {
      for (std::size_t round = 0; round < schedules_[source].distractors.size(); ++round) {
        if (!allows(source, at({source, round}))) action(Slot{source, round});
      }
    }
  }

  void replace(const Slot& slot, std::size_t distractor) {
    --count(slot.source, at(slot));
    --totals_[at(slot)];
    at(slot) = distractor;
    ++count(slot.source, distractor);
    ++totals_[distractor];
  }

  /// The one that leaves both sources' distractors most even.
  std::optional<Slot> find_partner(const Slot& slot, Reach reach) {
    // Enough for an even choice, and few enough for a million sources.
    constexpr std::size_t enough = 64;
    constexpr std::size_t most_tried = 5000;
    std::span<Schedule> peers = schedules_;
    if (reach != Reach::set)
      peers = std::ranges::equal_range(schedules_, schedules_[slot.source].category, {}, &Schedule::category);
    const std::size_t first = peers.data() - schedules_.data();
    const std::size_t all_rounds = peers.front().distractors.size();
    const std::size_t rounds = reach == Reach::category ? all_rounds : 1;
    const std::size_t given = at(slot);
    std::optional<Slot> best;
    int least_cost = 0;
    for (std::size_t tried = 0, found = 0;
         tried < std::min(peers.size() * rounds, most_tried) && found < enough; ++tried) {
      // In the whole set, the neighbours are of the category that has failed already.
      const std::size_t step =
          reach == Reach::set ? 1 + tried * std::max<std::size_t>(peers.size() / most_tried, 1) : 1 + tried;
      const Slot other{first + (slot.source - first + step) % peers.size(),
                       (slot.round + tried / peers.size()) % all_rounds};
      const std::size_t taken = at(other);
      if (!allows(slot.source, taken) || !allows(other.source, given)) continue;
      ++found;
      // A trade that rids the partner of a visible distractor too disturbs nobody else.
      const int lost =
          allows(other.source, taken) ? count(other.source, taken) : static_cast<int>(all_rounds);
      const int cost = count(slot.source, taken) + count(other.source, given) - lost;
      if (best && cost >= least_cost) continue;
      best = other;
      least_cost = cost;
    }
    return best;
  }

  std::size_t least_used(std::size_t source) {
    const auto rank = [&](std::size_t distractor) {
      return std::tuple(!allows(source, distractor), count(source, distractor), totals_[distractor]);
    };
    std::size_t best = 0;
    for (std::size_t distractor = 1; distractor < categories_; ++distractor) {
      if (rank(distractor) < rank(best)) best = distractor;
    }
    return best;
  }

  std::span<Schedule> schedules_;
  std::size_t categories_;
  /// By source, then distractor.
  std::vector<int> counts_;
  std::vector<int> totals_;
};

}  // namespace

void trade_visible_distractors(std::span<Schedule> schedules, std::size_t categories) {
  Market(schedules, categories).settle();
}

}  // namespace stimforge
