#include "stimforge/selection/funnel.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "stimforge/core/wording.hpp"

namespace stimforge {
namespace {

constexpr std::array rule_names = {"not a crowd", "licence",  "photo available", "not excluded",
                                   "has outline", "in frame", "min size",        "no other category"};

using Count = std::pair<std::string, std::size_t>;

}  // namespace

std::string rule_name(Rule rule) { return rule_names[static_cast<int>(rule)]; }

std::vector<Count> Funnel::required_rules() {
  std::vector<Count> rules;
  rules.reserve(rule_names.size() + 1);
  for (const char* rule : rule_names) rules.emplace_back(rule, 0);
  rules.emplace_back(one_per_photo_rule, 0);
  return rules;
}

void Funnel::remove(const std::string& rule, std::size_t count) {
  const auto found = std::ranges::find(removed, rule, &Count::first);
  (found == removed.end() ? removed.emplace_back(rule, 0) : *found).second += count;
}

std::size_t Funnel::left() const {
  std::size_t left = examined;
  for (const auto& [rule, count] : removed) left -= count;
  return left;
}

std::string Funnel::explain() const {
  std::vector<Count> strictest_first = removed;
  std::ranges::stable_sort(strictest_first, std::greater(), &Count::second);
  std::string text = "it has " + counted(instances, "instance");
  for (const auto& [rule, count] : strictest_first) {
    if (count > 0) text += fmt::format(", the rule '{}' removed {}", rule, count);
  }
  if (!missing_photo.empty()) text += fmt::format(" (one missing photo is {})", missing_photo);
  if (photos_taken == 0) return text;
  return fmt::format(
      "{}. A photo serves one category, and another category took {} of this one's; name fewer "
      "with --categories",
      text, photos_taken);
}

std::string tabulate(const std::vector<Funnel>& funnels) {
  Funnel total;
  std::size_t name_width = 8;
  for (const Funnel& funnel : funnels) {
    for (const auto& [rule, count] : funnel.removed) total.remove(rule, count);
    name_width = std::max(name_width, funnel.category.size());
  }
  std::erase_if(total.removed, [](const Count& count) { return count.second == 0; });

  std::string text =
      fmt::format("Instances removed by each rule:\n  {:{}}  instances  examined", "category", name_width);
  for (const Count& column : total.removed) text += "  " + column.first;
  text += "   left  chosen";
  for (const Funnel& funnel : funnels) {
    text +=
        fmt::format("\n  {:{}}  {:9}  {:8}", funnel.category, name_width, funnel.instances, funnel.examined);
    for (const Count& column : total.removed) {
      const auto found = std::ranges::find(funnel.removed, column.first, &Count::first);
      text += fmt::format("  {:{}}", found == funnel.removed.end() ? 0 : found->second, column.first.size());
    }
    text += fmt::format("  {:5}  {:6}", funnel.left(), funnel.chosen);
  }
  return text;
}

}  // namespace stimforge
