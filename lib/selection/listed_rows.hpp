#pragma once

#include <vector>

#include "stimforge/selection/selection.hpp"

namespace stimforge {

/// A row of the user's selection, found in the data.
struct Listed {
  const SelectionRow* row;
  std::uint32_t category;
  Candidate candidate;
};

/// The request's rows. One that cannot be followed is an error with its line. `is_task` says which
/// categories the set uses.
std::vector<Listed> find_listed_rows(const SelectionRequest& request, const std::vector<bool>& is_task);

}  // namespace stimforge
