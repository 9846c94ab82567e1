#pragma once

#include "stimforge/imageset/rerun/earlier_work.hpp"
#include "stimforge/imageset/run/set_targets.hpp"

// A stored stimulus whose key is the plan's is kept, and one that is missing is made. Any other is refused:
// keeping it would mix two sets, and replacing it would destroy a picture that may have been shown. Only a
// source that has failed may change, and its stimuli then leave the set.
namespace stimforge {

/// How a run goes on with the set that its folder holds.
struct Continuation {
  /// Those that are asked for, and those that the folder has stimuli of.
  std::vector<const Condition*> conditions;
  /// Sources that had failed in part, and have been changed or dropped since.
  std::set<std::string> outdated = {};
  /// The other sources that had failed.
  std::vector<std::string> failed = {};
  /// Whether selection.csv is written afresh. Otherwise it stays, with the user's vetoes and notes.
  bool writes_selection = true;
  /// The targets that each condition's stimuli were matched to. Finding the plan's takes a pass over the set,
  /// so they are compared last.
  std::map<const Condition*, std::set<std::string>> targets = {};

  void check_targets(const SetTargets& wanted, const Path& folder) const;
};

/// `wanted` has the plan's recipe, and the conditions that are asked for.
Continuation continue_set(const EarlierWork& earlier, const SetRecord& wanted, const Plan& plan);

}  // namespace stimforge
