#pragma once

#include <string>
#include <vector>

#include "stimforge/core/random.hpp"
#include "stimforge/selection/candidate.hpp"
#include "stimforge/selection/funnel.hpp"

namespace stimforge {

/// One category's eligible photos, each by its best instance, best first.
struct Shortlist {
  std::vector<Candidate> ranked;
  Funnel funnel;
  /// Outlines that could not be read.
  std::vector<std::string> problems;
};

/// Examines the category's photos in a seeded order, and stops once there is plenty to choose from.
Shortlist make_shortlist(const Dataset& dataset, std::uint32_t category, const std::vector<bool>& is_task,
                         const SelectOptions& options, const FrameOptions& frame, const Random& random);

}  // namespace stimforge
