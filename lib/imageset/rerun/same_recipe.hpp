#pragma once

#include "stimforge/imageset/rerun/earlier_work.hpp"

namespace stimforge {

/// Refuses a resolved recipe that would make the folder's stimuli otherwise than the old one did. Conditions
/// that have no stimulus there may be changed, added or dropped; their names are returned.
std::set<std::string> check_same_recipe(const std::string& old, const std::string& wanted, const Plan& plan,
                                        const EarlierWork& earlier);

/// The manifest columns that a resolved recipe's factors fill.
std::vector<std::string> recorded_factors(const std::string& recipe);

}  // namespace stimforge
