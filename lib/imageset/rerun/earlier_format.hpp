#pragma once

#include "stimforge/imageset/rerun/continuation.hpp"
#include "stimforge/selection/source.hpp"

// How a rerun meets a set of an earlier format version. Its rows have no keys, and its steps may have given
// other pixels.
namespace stimforge {

/// Whether the present format may record another cell there for the same pixels.
bool may_differ_in_earlier_format(const ManifestRow& row, const std::string& column);

/// With its recipe as this release would write it, so that it can be compared with the plan's.
SetRecord read_migrated_record(const Path& folder, const Plan& plan);

/// Such a set does not record which sources failed. They are those with fewer rows than their fellows.
std::set<std::string> infer_failed(const EarlierWork& earlier, const std::vector<SelectionRow>& selection);

/// Whether the set is finished, whole, and holds all that is wanted. A shard is always brought up to date, to
/// be merged with those that this release makes.
bool lacks_nothing(const EarlierWork& earlier, const SetRecord& wanted);

/// Makes the listed stimuli again, without saving them, and refuses the run if one comes out otherwise.
/// Returns the cells that their rows gain in the present format.
EarlierWork::Rows check_same_pixels(const Plan& plan, const SetTargets& targets,
                                    const Continuation& continuation, const EarlierWork& earlier,
                                    const RecipeOutline& recipe, const Progress& progress);

}  // namespace stimforge
