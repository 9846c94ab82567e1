#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stimforge/imageset/plan.hpp"
#include "stimforge/selection/selection_table.hpp"

namespace stimforge {

/// How a selection was made. Its file carries this, so that passing it back needs none of the flags again,
/// and so that a deleted row can be told from one that was never there.
struct SelectionOrigin {
  std::uint64_t seed = 0;
  /// 0 for all.
  int per_category = 0;
  /// Without the excluded sets, since their paths may not last.
  Overrides overrides;
  /// Whether photos that show another of the set's categories came last. In format 1 they never did.
  bool avoids_others = false;
  /// Whether another set's photos were kept out.
  bool excludes = false;

  /// For the `selected_with` cells: TOML on one line.
  [[nodiscard]] std::string text() const;
};

/// Unset for a file written by hand.
std::optional<SelectionOrigin> read_origin(const std::vector<SelectionRow>& rows);

/// `first`, with what it leaves unset taken from `second`.
Overrides combined(Overrides first, const Overrides& second);

}  // namespace stimforge
