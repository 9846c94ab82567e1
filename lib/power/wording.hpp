#pragma once

#include "stimforge/power/power.hpp"

namespace stimforge::analysis::power {

/// The comparison, and how it will be run.
std::string question_of(const Findings& findings);
/// The smallest designs that reach the wanted power, or else the best one.
std::string conclusion_of(const Findings& findings);
Texts notes_on(const Findings& findings, const Stated& stated);

}  // namespace stimforge::analysis::power
