#pragma once

#include <set>
#include <string>
#include <vector>

#include "stimforge/selection/source.hpp"

namespace stimforge {

/// Whether `id` is the source's present one, or its readable one.
bool may_have_id(const Source& source, const std::string& id);

/// Gives the images from folders ids without a hash, such as "dogImg12" for dog/img_12.jpg, unless two would
/// then share a file's name, given the `codes` of the conditions. A source whose present id is among `listed`
/// keeps it, as its stimuli may have been shown.
void give_readable_ids(std::vector<Source>& sources, const std::vector<std::string>& codes,
                       const std::set<std::string>& listed);

}  // namespace stimforge
