#pragma once

#include "stimforge/behavior/trial_tables.hpp"
#include "stimforge/study/analyze.hpp"
#include "stimforge/study/observer_results.hpp"
#include "stimforge/study/runs.hpp"

namespace stimforge::analysis {

/// Analyses the trials. With a `folder`, it also writes the results there.
Tabulated<BehaviorResults> run_behavior(BehaviorRequest request, const std::optional<Path>& folder = {},
                                        const Progress& progress = {});

}  // namespace stimforge::analysis
