#pragma once

#include <string>
#include <vector>

namespace stimforge {

constexpr std::size_t max_conditions = 10'000;

struct SweptChain {
  std::string name;
  std::vector<std::string> steps;
};

/// Every combination of the {a,b,c} lists in the steps, the last varying fastest. Each is named after its
/// values, as in "graded_0.1". Without a list, there is one, with the name as it is.
std::vector<SweptChain> expand_sweeps(const SweptChain& chain);

}  // namespace stimforge
