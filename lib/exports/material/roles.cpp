#include "stimforge/exports/material/roles.hpp"

#include <algorithm>
#include <set>

#include "stimforge/core/text.hpp"
#include "stimforge/imageset/store/role.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/imageset/store/set_record.hpp"
#include "stimforge/io/toml_section.hpp"

namespace stimforge {
namespace {

using Names = std::vector<std::string>;

/// Its steps stay text, since they may be in an earlier release's terms, or name operators that are not here.
struct RecordedCondition {
  std::string name;
  bool is_collected;
  Names steps;
};

std::vector<RecordedCondition> read_conditions(const Imageset& set) {
  TomlSection table = TomlSection::read(set.folder() / set_files::recipe).section("conditions");
  std::vector<RecordedCondition> conditions;
  for (const std::string& name : read_set_record(set.folder()).conditions) {
    const bool is_table = table.is_section(name);
    const auto steps = is_table ? table.section(name).list("steps") : table.list(name);
    conditions.push_back({name, is_table && table.section(name).text("folder"), steps.value_or(Names())});
  }
  return conditions;
}

std::string region_of(const std::string& step) {
  constexpr std::string_view key = "region=";
  for (const std::string& word : split(step, ' ')) {
    if (word.starts_with(key)) return word.substr(key.size());
  }
  return "image";
}

}  // namespace

Names mask_conditions(const Imageset& set, const Registry& registry) {
  std::set<std::string> recorded;
  const auto column = set.manifest().find_column(role_column);
  for (std::size_t row = 0; column && row < set.size(); ++row) {
    if (set.manifest().cell(row, *column) == mask_role) recorded.insert(set.cell(row, "condition"));
  }
  const Names known = registry.names();
  const auto is_mask = [&](const std::string& step) {
    const std::string name = step.substr(0, step.find(' '));
    return std::ranges::binary_search(known, name) && registry.find(name)->role == Role::mask &&
           region_of(step) == "image";
  };
  Names names;
  for (const RecordedCondition& condition : read_conditions(set)) {
    if (column ? recorded.contains(condition.name) : std::ranges::any_of(condition.steps, is_mask))
      names.push_back(condition.name);
  }
  return names;
}

std::string plainest_condition(const Imageset& set) {
  std::vector<RecordedCondition> all = read_conditions(set);
  std::erase_if(all, std::mem_fn(&RecordedCondition::is_collected));
  const auto spares_object = [&](const std::string& step) {
    const auto has_it = [&](const RecordedCondition& other) {
      return std::ranges::count(other.steps, step) > 0;
    };
    return region_of(step) == "context" || (region_of(step) == "image" && std::ranges::all_of(all, has_it));
  };
  const RecordedCondition* best = nullptr;
  for (const RecordedCondition& condition : all) {
    if (std::ranges::all_of(condition.steps, spares_object) &&
        (best == nullptr || condition.steps.size() < best->steps.size()))
      best = &condition;
  }
  return best == nullptr ? "" : best->name;
}

}  // namespace stimforge
