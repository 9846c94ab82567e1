#pragma once

#include "stimforge/imageset/rerun/earlier_work.hpp"
#include "stimforge/imageset/run/mesh_cache.hpp"

namespace stimforge {

/// Whether the photo, outlines, donors and meshes of a source's earlier stimuli are as they were.
bool has_same_inputs(const Plan& plan, const Source& source, const EarlierWork& earlier, MeshCache& meshes);

/// Whether the mask that its stimuli share would be framed alike now. The digest of the inputs leaves out the
/// soft levels of a mask from a file. This decodes the photo.
bool has_same_soft_mask(const Plan& plan, const Source& source, const EarlierWork& earlier);

}  // namespace stimforge
