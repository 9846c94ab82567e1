#pragma once

#include "stimforge/behavior/accuracy.hpp"
#include "stimforge/behavior/trial_tables.hpp"

namespace stimforge::analysis {

struct BehaviorRequest {
  std::vector<Path> tables;
  TrialOptions reading = {};
  Average average = Average::cells;
  Correlation correlation = Correlation::pearson;
  int splits = 100;
  std::uint64_t seed = 0;
};

/// Writes the observers' files into `folder`, and returns their signature.
Signature run_behavior(const BehaviorRequest& request, const Path& folder, const Progress& progress = {});

}  // namespace stimforge::analysis
