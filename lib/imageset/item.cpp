#include "stimforge/imageset/item.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace stimforge {

std::string Item::label(const Recipe& recipe) const {
  return recipe.views > 1 ? fmt::format("{}v{}", source->id, view + 1) : source->id;
}

std::optional<Item> ItemCursor::next() {
  const std::size_t views = plan_.recipe.views;
  while (position_ < plan_.sources.size() * views) {
    Item item{&plan_.sources[position_ / views], static_cast<int>(position_ % views), {}};
    ++position_;
    std::ranges::copy_if(conditions_, std::back_inserter(item.conditions), [&](const Condition* condition) {
      return condition->own_sources() == item.source->condition && (item.view == 0 || condition->varies());
    });
    if (!item.source->vetoed && !item.conditions.empty()) return item;
  }
  return std::nullopt;
}

}  // namespace stimforge
