#include "stimforge/imageset/store/selection_origin.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/io/toml_section.hpp"

namespace stimforge {

std::string SelectionOrigin::text() const {
  std::string text = fmt::format("{{chosen_by={},chosen={}", seed, per_category);
  if (overrides.seed) text += fmt::format(",seed={}", *overrides.seed);
  if (overrides.views) text += fmt::format(",views={}", *overrides.views);
  if (overrides.name_pattern) text += ",name_pattern=" + toml_quote(*overrides.name_pattern);
  if (overrides.per_category) text += fmt::format(",per_category={}", overrides.per_category->value_or(0));
  if (overrides.categories) text += ",categories=" + toml_list(*overrides.categories);
  if (overrides.licenses) text += ",licenses=" + toml_list(*overrides.licenses);
  if (avoids_others) text += ",avoids_others=true";
  if (excludes) text += ",excludes=true";
  return text + '}';
}

std::optional<SelectionOrigin> read_origin(const std::vector<SelectionRow>& rows) {
  const auto row =
      std::ranges::find_if(rows, [](const SelectionRow& listed) { return !listed.selected_with.empty(); });
  if (row == rows.end()) return std::nullopt;
  TomlSection cell =
      TomlSection::parse("cell = " + row->selected_with, row->where + ", selected_with").section("cell");
  SelectionOrigin origin;
  origin.seed = cell.integer("chosen_by", 0).value_or(0);
  origin.per_category = static_cast<int>(cell.integer("chosen", 0, max_per_category).value_or(0));
  origin.overrides.seed = cell.integer("seed", 0);
  origin.overrides.views = cell.integer("views", 1, max_views);
  if (const auto count = cell.integer("per_category", 0, max_per_category)) {
    origin.overrides.per_category.emplace(*count == 0 ? std::nullopt : count);
  }
  origin.overrides.name_pattern = cell.text("name_pattern");
  origin.overrides.categories = cell.list("categories");
  origin.overrides.licenses = cell.list("licenses");
  origin.avoids_others = cell.truth("avoids_others").value_or(false);
  origin.excludes = cell.truth("excludes").value_or(false);
  cell.finish();
  return origin;
}

Overrides combined(Overrides first, const Overrides& second) {
  if (!first.seed) first.seed = second.seed;
  if (!first.views) first.views = second.views;
  if (!first.name_pattern) first.name_pattern = second.name_pattern;
  if (!first.categories) first.categories = second.categories;
  if (!first.per_category) first.per_category = second.per_category;
  if (!first.licenses) first.licenses = second.licenses;
  return first;
}

}  // namespace stimforge
