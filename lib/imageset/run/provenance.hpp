#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stimforge/imageset/run/item.hpp"
#include "stimforge/imageset/run/mesh_cache.hpp"
#include "stimforge/imageset/store/manifest.hpp"

// What a manifest's row says of where its stimulus came from. Several donors are joined by "|".

namespace stimforge {

/// The cells that need no pixels: the stimulus's names, and the ids and credits of its photo and `donors`.
ManifestRow planned_cells(const Plan& plan, const Item& item, const Condition& condition,
                          const std::vector<const Donor*>& donors);

/// Those of a source's donors, in one view or in any, that a `donor_image_id` cell names. Each comes once for
/// each kind that it serves as.
std::vector<const Donor*> named_donors(const Source& source, std::string_view cell,
                                       std::optional<int> view = {});

/// Of a stimulus's source (see inputs_digest) and of the donors and mesh that its row names, with the mesh's
/// parts.
std::string stimulus_inputs_digest(const Plan& plan, const Source& source, std::string source_digest,
                                   std::string_view donor_ids, std::string_view mesh, MeshCache& meshes);

}  // namespace stimforge
