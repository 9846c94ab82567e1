#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "stimforge/operator/operator.hpp"

namespace stimforge {

/// The operators that steps may name. It is a plain value: add your own to a copy of the built-in one.
class Registry {
 public:
  /// A name may be added once, but may take the place of one of the defaults.
  void add(Operator op);
  /// Lets add() replace what is here now, so that a new built-in operator never breaks a user's of that name.
  void make_defaults();
  /// An unknown name is an error that gives the nearest one.
  [[nodiscard]] std::shared_ptr<const Operator> find(std::string_view name) const;
  /// In alphabetical order.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::map<std::string, std::shared_ptr<const Operator>, std::less<>> operators_;
  std::set<std::string> added_;
};

}  // namespace stimforge
