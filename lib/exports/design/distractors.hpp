#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace stimforge {

/// The distractors of one source, which are the same in all its conditions.
struct Schedule {
  std::size_t category;
  /// The other categories that it shows.
  std::span<const std::size_t> also_shown;
  /// One for each round. The sources of a block are all at the same round.
  std::vector<std::size_t> distractors = {};
};

/// Takes from each source the distractors that it shows, by trading them with other sources, so that the
/// totals stay. A trade within the category and the round keeps every count of the design. Failing that, it
/// gives up the balance of the block, then that of the pairs, and only then that of the distractors.
/// The schedules are sorted by category.
void trade_visible_distractors(std::span<Schedule> schedules, std::size_t categories);

}  // namespace stimforge
