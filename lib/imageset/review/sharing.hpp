#pragma once

#include "stimforge/imageset/plan.hpp"

namespace stimforge {

/// Says how many stimuli of these conditions the licences of their photos keep from being shared, if any.
void note_unshareable(const Plan& plan, const std::vector<const Condition*>& conditions,
                      const Progress& progress);

}  // namespace stimforge
