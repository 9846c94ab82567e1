#pragma once

#include <vector>

#include "stimforge/core/progress.hpp"
#include "stimforge/io/file.hpp"
#include "stimforge/operator/registry.hpp"

namespace stimforge {

/// Joins a set's shards, given in any order, into the bytes that one run would have written, and returns the
/// number of stimuli. A shard that is missing, repeated, unfinished, damaged or of another set is an error,
/// and then nothing is written. The shards are only read. Merging again finishes an interrupted merge.
std::size_t merge_shards(const std::vector<Path>& folders, const Path& folder, const Registry& registry,
                         const Progress& progress = {});

}  // namespace stimforge
