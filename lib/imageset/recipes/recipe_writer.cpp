#include <fmt/core.h>

#include "stimforge/core/text.hpp"
#include "stimforge/core/version.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/recipes/recipe_keys.hpp"
#include "stimforge/io/sha256.hpp"

namespace stimforge {
namespace {

std::string toml_key(const std::string& name) {
  std::string rest = name;
  std::erase(rest, '_');
  return !name.empty() && letters_and_digits(rest) == rest ? name : toml_quote(name);
}

std::string assignment(const std::string& key, const std::string& value) {
  return key + " = " + (parse_number(value) ? value : toml_quote(value));
}

std::vector<std::string> assignments(const std::vector<Parameter>& keys, const std::any& options) {
  std::vector<std::string> lines;
  lines.reserve(keys.size());
  for (const Parameter& key : keys) lines.push_back(assignment(key.name, key.print(options)));
  return lines;
}

std::string table(std::string_view name, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("\n[{}]\n{}\n", name, join(lines, "\n"));
}

std::string inline_table(const std::vector<std::string>& keys) { return "{ " + join(keys, ", ") + " }"; }

/// The comment is the line that is shown when two recipes differ in it.
std::string excluded_list(const ExcludedPhotos& excluded) {
  constexpr std::size_t per_line = 5;
  std::string items;
  for (std::size_t count = 0; const std::string& fingerprint : excluded.fingerprints)
    items += fmt::format("{}{},", count++ % per_line == 0 ? "\n  " : " ", toml_quote(fingerprint));
  return fmt::format("excluded = [  # the photos of other sets ({}){}\n]", sha256(items).substr(0, 8), items);
}

std::vector<std::string> select_lines(const Recipe& recipe) {
  const SelectOptions& select = recipe.select;
  std::vector<std::string> prefer;
  prefer.reserve(select.prefer.size());
  for (const Preference preference : select.prefer)
    prefer.push_back(preference_names()[static_cast<int>(preference)]);
  std::vector<std::string> lines = assignments(select_keys(), select);
  lines.insert(lines.begin(), "categories = " + (select.categories.empty() ? toml_quote("all")
                                                                           : toml_list(select.categories)));
  lines.push_back("licenses = " + toml_list(select.licenses));
  lines.push_back("prefer = " + toml_list(prefer));
  std::vector<std::string> sets;
  sets.reserve(recipe.exclude.size());
  for (const Path& set : recipe.exclude) sets.push_back(set.generic_string());
  if (!sets.empty()) lines.push_back("exclude = " + toml_list(sets));
  if (!select.excluded.fingerprints.empty()) lines.push_back(excluded_list(select.excluded));
  return lines;
}

std::string condition_line(const Condition& condition) {
  std::vector<std::string> steps;
  steps.reserve(condition.chain.size());
  for (const Step& step : condition.chain) steps.push_back(to_string(step));
  const std::string start = toml_key(condition.name) + " = ";
  if (!condition.collection && condition.levels.empty()) return start + toml_list(steps);
  std::vector<std::string> keys;
  if (condition.collection) {
    keys = assignments(collection_keys(), *condition.collection);
    keys.insert(keys.begin(), "folder = " + toml_quote(condition.collection->folder.generic_string()));
  }
  keys.push_back("steps = " + toml_list(steps));
  std::vector<std::string> levels;
  levels.reserve(condition.levels.size());
  for (const Level& level : condition.levels) levels.push_back(assignment(level.factor, level.value));
  if (!levels.empty()) keys.push_back("factors = " + inline_table(levels));
  return start + inline_table(keys);
}

}  // namespace

std::string resolved_toml(const Recipe& recipe) {
  std::vector<std::string> lookalikes;
  lookalikes.reserve(recipe.donors.lookalikes.size());
  for (const auto& [category, others] : recipe.donors.lookalikes)
    lookalikes.push_back(toml_key(category) + " = " + toml_list(others));
  std::vector<std::string> conditions;
  conditions.reserve(recipe.conditions.size());
  for (const Condition& condition : recipe.conditions) conditions.push_back(condition_line(condition));

  std::vector<std::string> select = select_lines(recipe);
  if (!recipe.name_pattern.empty()) select.push_back("name_pattern = " + toml_quote(recipe.name_pattern));

  return fmt::format("format_version = {}\nstimforge_version = \"{}\"\nseed = {}\nviews = {}\n",
                     format_version, version(), recipe.seed, recipe.views) +
         table("select", select) + table("donors", assignments(donor_keys(), recipe.donors)) +
         table("donors.lookalikes", lookalikes) + table("frame", assignments(frame_keys(), recipe.frame)) +
         table("conditions", conditions);
}

}  // namespace stimforge
