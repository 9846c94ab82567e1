#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stimforge/core/progress.hpp"
#include "stimforge/core/random.hpp"
#include "stimforge/selection/candidate.hpp"
#include "stimforge/selection/selection_table.hpp"

namespace stimforge {

struct SelectionRequest {
  std::shared_ptr<const Dataset> dataset;
  /// Its categories must be listed.
  SelectOptions options;
  FrameOptions frame;
  Random random{0};
  /// Names the need of an operator that a framed object fails to meet, or returns "". May be unset.
  std::function<std::string(const FramedObject&)> unmet_need;
  /// The one condition that these sources are for, or empty.
  std::string condition;
  /// An earlier selection to keep to. Its vetoed and deleted rows are replaced, and the others stay as they
  /// are.
  std::vector<SelectionRow> rows;
  /// How many of each category it had before it was edited, if that was a known number.
  std::optional<int> earlier_count = std::nullopt;
  /// If the user named none and wants all of each, a category whose photos all go to others is left out.
  bool has_named_categories = true;

  /// `unmet_need`, of a candidate in its frame, or the rule that only its download shows it to break.
  [[nodiscard]] std::string unmet_need_of(const Candidate& candidate) const;
};

/// Sources by category, then by photo, vetoed ones included. Notes the funnel. Too few is an error.
std::vector<Source> select_sources(const SelectionRequest& request, const Progress& progress = {});

}  // namespace stimforge
