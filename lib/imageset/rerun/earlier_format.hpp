#pragma once

#include "stimforge/imageset/rerun/same_set.hpp"

// How a rerun meets a set of an earlier format version, whose steps may have given other pixels.
namespace stimforge {

/// Whether the present format may record another cell there for the same pixels.
bool may_differ_in_earlier_format(const ManifestRow& row, const std::string& column);

/// The record with its recipe as this release would write it, so that it can be compared with the plan's.
SetRecord migrated_record(SetRecord record, const Plan& plan, const Path& folder);

/// Whether the set is finished, whole, and holds all that is wanted.
bool lacks_nothing(const SetRecord& old, const SetRecord& wanted, const EarlierWork& earlier);

/// Makes the listed stimuli again, without saving them, and refuses the run if one comes out otherwise.
/// Returns the cells that their rows gain in the present format.
EarlierWork::Rows check_same_pixels(const Plan& plan, const SetTargets& targets,
                                    const Continuation& continuation, const EarlierWork& earlier, Shard shard,
                                    const Progress& progress);

}  // namespace stimforge
