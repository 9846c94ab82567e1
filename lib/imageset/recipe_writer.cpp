#include <fmt/core.h>

#include "stimforge/core/text.hpp"
#include "stimforge/core/version.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/recipe_keys.hpp"

namespace stimforge {
namespace {

std::string toml_key(const std::string& name) {
  std::string rest = name;
  std::erase(rest, '_');
  return !name.empty() && letters_and_digits(rest) == rest ? name : toml_quote(name);
}

std::vector<std::string> assignments(const std::vector<Parameter>& keys, const std::any& options) {
  std::vector<std::string> lines;
  for (const Parameter& key : keys) {
    const std::string value = key.print(options);
    lines.push_back(key.name + " = " + (parse_number(value) ? value : toml_quote(value)));
  }
  return lines;
}

std::string table(std::string_view name, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("\n[{}]\n{}\n", name, join(lines, "\n"));
}

std::vector<std::string> select_lines(const SelectOptions& select) {
  std::vector<std::string> prefer;
  prefer.reserve(select.prefer.size());
  for (const Preference preference : select.prefer)
    prefer.push_back(preference_names()[static_cast<int>(preference)]);
  std::vector<std::string> lines = assignments(select_keys(), select);
  lines.insert(lines.begin(), "categories = " + (select.categories.empty() ? toml_quote("all")
                                                                           : toml_list(select.categories)));
  lines.push_back("licenses = " + toml_list(select.licenses));
  lines.push_back("prefer = " + toml_list(prefer));
  return lines;
}

std::string condition_line(const Condition& condition) {
  std::vector<std::string> steps;
  steps.reserve(condition.chain.size());
  for (const Step& step : condition.chain) steps.push_back(to_string(step));
  if (!condition.collection) return toml_key(condition.name) + " = " + toml_list(steps);
  return fmt::format("{} = {{ folder = {}, {}, steps = {} }}", toml_key(condition.name),
                     toml_quote(condition.collection->folder),
                     join(assignments(collection_keys(), *condition.collection), ", "), toml_list(steps));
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

  return fmt::format("format_version = {}\nstimforge_version = \"{}\"\nseed = {}\nviews = {}\n",
                     format_version, version(), recipe.seed, recipe.views) +
         table("select", select_lines(recipe.select)) +
         table("donors", assignments(donor_keys(), recipe.donors)) + table("donors.lookalikes", lookalikes) +
         table("frame", assignments(frame_keys(), recipe.frame)) + table("conditions", conditions);
}

}  // namespace stimforge
