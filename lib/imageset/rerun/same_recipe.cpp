#include "stimforge/imageset/rerun/same_recipe.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/rerun/recorded_folders.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/io/toml_section.hpp"

namespace stimforge {
namespace {

/// A condition's line as it would be written without factors, since those change no stimulus.
std::string without_factors(std::string line) {
  const std::size_t factors = line.find("], factors = { ");
  if (factors == std::string::npos) return line;
  line.erase(factors + 1);
  constexpr std::string_view bare_table = " = { steps = ";
  const std::size_t table = line.find(bare_table);
  return table == std::string::npos ? line + " }" : line.replace(table, bare_table.size(), " = ");
}

/// A resolved recipe, which ends in a line for each condition.
class RecipeLines {
 public:
  explicit RecipeLines(const std::string& text) : lines_(split(without_folders(text), '\n')) {
    const auto names = TomlSection::parse(text, set_files::recipe).section("conditions").keys();
    const std::size_t first = std::ranges::find(lines_, "[conditions]") - lines_.begin() + 1;
    // Otherwise it has been edited, and is compared as it stands.
    if (first + names.size() != lines_.size()) return;
    for (std::size_t i = 0; i < names.size(); ++i)
      conditions_[names[i]] = lines_[first + i] = without_factors(lines_[first + i]);
  }

  [[nodiscard]] const std::map<std::string, std::string>& conditions() const { return conditions_; }
  [[nodiscard]] std::string line_of(const std::string& name) const {
    return conditions_.contains(name) ? conditions_.at(name) : "";
  }
  [[nodiscard]] std::string text_without(const std::set<std::string>& names) const {
    std::set<std::string> dropped;
    for (const std::string& name : names) dropped.insert(line_of(name));
    std::vector<std::string> rest = lines_;
    std::erase_if(rest, [&](const std::string& line) { return dropped.contains(line); });
    return join(rest, "\n");
  }

 private:
  std::vector<std::string> lines_;
  std::map<std::string, std::string> conditions_;
};

/// The set-wide steps, as a recipe quotes them, whose targets may have gone into the folder's stimuli. One
/// target can depend on another, so if any has, those of all unchanged conditions count.
std::set<std::string> settled_steps(const Plan& plan, const EarlierWork& earlier,
                                    const std::set<std::string>& changed) {
  std::set<std::string> steps;
  bool is_used = false;
  for (const Condition& condition : plan.recipe.conditions) {
    for (const Step& step : condition.chain) {
      if (!step.op->measure || changed.contains(condition.name)) continue;
      steps.insert(toml_quote(to_string(step)));
      is_used = is_used || earlier.has_stimuli(plan, condition.name);
    }
  }
  if (!is_used) steps.clear();
  return steps;
}

}  // namespace

std::set<std::string> check_same_recipe(const std::string& old, const std::string& wanted, const Plan& plan,
                                        const EarlierWork& earlier) {
  const auto refuse = [&](const std::string& there, const std::string& now, std::string_view cause) {
    fail(
        "{} holds a set from another recipe, and was left untouched; choose another folder\n  there: {}\n  "
        "now:   {}{}",
        earlier.folder().string(), there, now, cause);
  };
  const RecipeLines before(old);
  const RecipeLines after(wanted);
  std::set<std::string> changed;
  for (const RecipeLines* recipe : {&before, &after}) {
    for (const auto& [name, line] : recipe->conditions()) {
      if (before.line_of(name) != after.line_of(name)) changed.insert(name);
    }
  }
  if (const auto lines = first_difference(before.text_without(changed), after.text_without(changed)))
    refuse(lines->first, lines->second, "");
  if (changed.empty()) return changed;

  const std::set<std::string> settled = settled_steps(plan, earlier, changed);
  for (const std::string& name : changed) {
    const std::string there = before.line_of(name);
    const std::string now = after.line_of(name);
    if (earlier.has_stimuli(plan, name)) refuse(there, now, "");
    if (std::ranges::any_of(
            settled, [&](const std::string& step) { return (there + now).find(step) != std::string::npos; }))
      refuse(there, now, "\n  That would move a set-wide target that the set's stimuli were matched to.");
  }
  return changed;
}

std::vector<std::string> recorded_factors(const std::string& recipe) {
  TomlSection conditions = TomlSection::parse(recipe, set_files::recipe).section("conditions");
  std::set<std::string> columns;
  for (const std::string& name : conditions.keys()) {
    if (!conditions.is_section(name)) continue;
    for (const std::string& factor : conditions.section(name).section("factors").keys())
      columns.insert(Level{factor, {}}.column());
  }
  return {columns.begin(), columns.end()};
}

}  // namespace stimforge
