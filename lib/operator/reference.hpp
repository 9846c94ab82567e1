#pragma once

#include <string>
#include <vector>

#include "stimforge/operator/registry.hpp"

namespace stimforge {

// The named operators, described from their declarations.

std::string reference_text(const Registry& registry, const std::vector<std::string>& names);
std::string reference_json(const Registry& registry, const std::vector<std::string>& names);
std::string reference_markdown(const Registry& registry, const std::vector<std::string>& names);

}  // namespace stimforge
