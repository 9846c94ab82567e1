#pragma once

#include <set>
#include <string>

#include "stimforge/selection/candidate.hpp"

namespace stimforge {

/// Objects of a category that could stand for it, best first: large, in one piece, clear of their photo's
/// border and hidden by nothing that is annotated. Their photos are not among the `used` ids, and meet the
/// licences and exclusions of `select`. An image without a mask counts as one object.
std::vector<std::uint32_t> find_spare_objects(const Dataset& dataset, std::uint32_t category,
                                              const std::set<std::string>& used, SelectOptions select);

}  // namespace stimforge
