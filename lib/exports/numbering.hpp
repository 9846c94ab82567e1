#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace stimforge {

/// Numbers names from 0, in the order of their first appearance.
class Numbering {
 public:
  std::size_t add(const std::string& name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, names_.size());
    if (is_new) names_.push_back(name);
    return entry->second;
  }
  [[nodiscard]] std::size_t number_of(const std::string& name) const { return numbers_.at(name); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
  std::vector<std::string> names_;
};

}  // namespace stimforge
