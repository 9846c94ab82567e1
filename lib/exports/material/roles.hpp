#pragma once

#include <string>
#include <vector>

#include "stimforge/imageset/imageset.hpp"
#include "stimforge/operator/registry.hpp"

namespace stimforge {

/// The conditions that are backward masks: as the manifest records them, or for a set that does not, as the
/// registry's operators declare.
std::vector<std::string> mask_conditions(const Imageset& set, const Registry& registry);

/// The condition with the fewest steps, of those that change only the context, or the whole image as all
/// conditions do. Empty if there is none.
std::string plainest_condition(const Imageset& set);

}  // namespace stimforge
