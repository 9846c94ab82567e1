#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stimforge/imageset/recipe.hpp"

// The factors of a design. They label a set's conditions, and change no stimulus.

namespace stimforge {

/// In lower case, since tables ignore the case of a column's name. An error unless it can be part of one.
std::string factor_name(std::string_view written);

/// Whether it is a number, with or without a unit.
bool is_quantity(std::string_view text);

/// Gives a condition its sweep's name as the factor `family`, to tell it from those of other sweeps.
void add_family(std::vector<Level>& levels, const std::string& sweep);

/// Settles what depends on the whole recipe. A lone sweep has no family, parameters of different operators
/// get different names, and numbers lose their unit if it is the only one that their factor has.
void settle_factors(std::vector<Condition>& conditions);

}  // namespace stimforge
