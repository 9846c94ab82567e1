#include "stimforge/operator/registry.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/operator/step.hpp"

namespace stimforge {

void Registry::add(Operator op) {
  const std::string key = lower_case(op.name);
  if (added_.contains(key)) fail("there is already an operator '{}'", op.name);
  if (op.regions.empty()) fail("'{}' takes no region", op.name);
  std::set<std::string> taken;
  for (const auto& parameters : {shared_parameters(op), op.parameters}) {
    for (const Parameter& parameter : parameters) {
      if (!taken.insert(lower_case(parameter.name)).second)
        fail("'{}' has two parameters named '{}'", op.name, parameter.name);
    }
  }
  added_.insert(key);
  operators_[key] = std::make_shared<const Operator>(std::move(op));
}

void Registry::make_defaults() { added_.clear(); }

std::shared_ptr<const Operator> Registry::find(std::string_view name) const {
  const auto found = operators_.find(lower_case(name));
  if (found == operators_.end()) throw Error(unknown_name("operator", name, names()));
  return found->second;
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> names;
  names.reserve(operators_.size());
  for (const auto& [key, op] : operators_) names.push_back(op->name);
  return names;
}

}  // namespace stimforge
