#pragma once

#include <string>
#include <vector>

#include "stimforge/imageset/recipes/factors.hpp"

namespace stimforge {

constexpr std::size_t max_conditions = 10'000;

struct SweptChain {
  std::string name;
  std::vector<std::string> steps;
  std::vector<Level> levels = {};
};

/// Every combination of the {a,b,c} lists in the steps, the last varying fastest. Lists of one name, as in
/// {size:1,2}, move together. Each chain is named after its values, as in "graded_0.1", and gains them as
/// levels. Without a list, there is one, as it is.
std::vector<SweptChain> expand_sweeps(const SweptChain& chain);

}  // namespace stimforge
