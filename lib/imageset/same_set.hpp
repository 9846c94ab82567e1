#pragma once

#include "stimforge/imageset/earlier_work.hpp"
#include "stimforge/imageset/set_folder.hpp"

// Whether a run may go on with the set that its folder holds. Each check throws if not.

namespace stimforge {

/// The recipe and the shard.
void check_same_recipe(const SetRecord& old, const SetRecord& wanted, const Path& folder);

/// The sources, donors and meshes. They may differ only where no stimulus is touched: a source that has
/// failed may be dropped or replaced, and donors may be given where there were none.
void check_same_selection(const SetRecord& old, const Plan& plan, const EarlierWork& earlier,
                          const Path& folder);

}  // namespace stimforge
