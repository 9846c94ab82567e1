#pragma once

#include "stimforge/behavior/trial_tables.hpp"
#include "stimforge/study/runs.hpp"

namespace stimforge::analysis {

/// As read_trials, from any mixture of files and tables in memory.
Trials read_trial_sources(std::vector<TableSource> sources, const TrialOptions& options,
                          const Progress& progress);

}  // namespace stimforge::analysis
