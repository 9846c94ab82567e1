#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stimforge/imageset/plan.hpp"

namespace stimforge {

/// The unit of work: one view of one source, in the conditions that show it.
struct Item {
  const Source* source = nullptr;
  int view = 0;
  std::vector<const Condition*> conditions;

  /// The source's id, with the view's number if the recipe has several.
  [[nodiscard]] std::string label(const Recipe& recipe) const;
};

/// Yields a plan's items in the manifest's order.
class ItemCursor {
 public:
  ItemCursor(const Plan& plan, const std::vector<const Condition*>& conditions)
      : plan_(plan), conditions_(conditions) {}
  std::optional<Item> next();

 private:
  const Plan& plan_;
  const std::vector<const Condition*>& conditions_;
  std::size_t position_ = 0;
};

}  // namespace stimforge
