#pragma once

#include "stimforge/imageset/rerun/earlier_work.hpp"
#include "stimforge/imageset/run/set_targets.hpp"

namespace stimforge {

/// How a run goes on with the set that its folder holds.
struct Continuation {
  /// Those that are asked for, and those that the folder has stimuli of.
  std::vector<const Condition*> conditions;
  /// Sources that had failed in part, and have been changed or dropped since. Their stimuli leave the set.
  std::set<std::string> outdated;
  /// Whether the earlier run made nothing at all, so that any recipe and selection may take its place.
  bool starts_afresh = false;
};

/// Refuses a run whose recipe, shard, selection or inputs would not give the folder's stimuli: keeping those
/// would mix two sets, and replacing them would destroy ones that may have been shown. So a condition without
/// stimuli may change, a source that has failed may be mended, dropped or replaced, and donors may be given
/// where there were none.
Continuation continue_set(const SetRecord& old, const SetRecord& wanted, const Plan& plan,
                          EarlierWork& earlier);

/// Refuses targets other than those that the finished stimuli were matched to.
void check_same_targets(const Continuation& continuation, const SetTargets& targets,
                        const EarlierWork& earlier);

}  // namespace stimforge
