#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stimforge/operator/operator.hpp"

namespace stimforge {

/// The operators that steps may name. It is a plain value: add your own to a copy of the built-in one.
class Registry {
 public:
  void add(Operator op);
  /// An unknown name is an error that gives the nearest one.
  [[nodiscard]] std::shared_ptr<const Operator> find(std::string_view name) const;
  /// In alphabetical order.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::map<std::string, std::shared_ptr<const Operator>, std::less<>> operators_;
};

}  // namespace stimforge
