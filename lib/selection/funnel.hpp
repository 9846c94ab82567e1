#pragma once

#include <string>
#include <utility>
#include <vector>

#include "stimforge/selection/candidate.hpp"

namespace stimforge {

inline constexpr const char* one_per_photo_rule = "one per photo";
std::string rule_name(Rule rule);

/// How many of a category's instances each rule removed.
struct Funnel {
  std::string category;
  std::size_t instances = 0;
  std::size_t examined = 0;
  /// By rule, in the order they are applied.
  std::vector<std::pair<std::string, std::size_t>> removed = required_rules();
  std::size_t chosen = 0;
  /// Eligible photos that went to another category.
  std::size_t photos_taken = 0;
  /// One of the files that were not found.
  std::string missing_photo;

  void remove(const std::string& rule, std::size_t count = 1);
  [[nodiscard]] std::size_t left() const;
  /// "it has 12 instances, the rule 'in frame' removed 3, ...", the strictest rule first.
  [[nodiscard]] std::string explain() const;

 private:
  static std::vector<std::pair<std::string, std::size_t>> required_rules();
};

/// A line for each category and a column for each rule.
std::string tabulate(const std::vector<Funnel>& funnels);

}  // namespace stimforge
