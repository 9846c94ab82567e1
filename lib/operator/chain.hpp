#pragma once

#include <string>
#include <vector>

#include "stimforge/operator/step.hpp"

namespace stimforge {

using Chain = std::vector<Step>;

Chain parse_chain(const Registry& registry, const std::vector<std::string>& steps);

/// Applies step `index` of `chain`, confined to its region. The step's random stream comes from `random`, the
/// operator's name and its occurrence in the chain, so chains that begin alike draw alike.
Scene apply_step(const Chain& chain, std::size_t index, const Scene& scene, const Random& random,
                 const Supplies& supplies = {});

Scene apply_chain(const Chain& chain, Scene scene, const Random& random, const Supplies& supplies = {});

}  // namespace stimforge
