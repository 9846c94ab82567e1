#pragma once

#include <string>
#include <vector>

#include "stimforge/imageset/plan.hpp"
#include "stimforge/imageset/shard.hpp"

namespace stimforge {

struct GenerateSummary {
  std::size_t stimuli = 0;
  /// Of those, the ones that an earlier run had made.
  std::size_t kept = 0;
};

/// Refuses a folder that holds anything but an imageset.
void check_output_folder(const Path& folder);

/// Writes the plan's imageset in the named conditions, or in all. A folder that holds the same set is
/// finished, repaired or extended; one that holds anything else is refused and left untouched. If sources
/// fail, they are noted, the rest are finished, and then it throws, leaving the set marked as unfinished.
/// A shard is planned as the whole set is, and holds its share of the stimuli for merge_shards().
GenerateSummary generate(const Plan& plan, const Path& folder,
                         const std::vector<std::string>& condition_names = {}, const Progress& progress = {},
                         Shard shard = {});

/// The same from a recipe's name or file, as the command does it. What can be refused without selecting or
/// downloading is refused first.
GenerateSummary generate(const std::string& recipe, const Registry& registry, const Inputs& inputs,
                         const Overrides& overrides, const Path& folder,
                         const std::vector<std::string>& condition_names = {}, const Progress& progress = {},
                         Shard shard = {});

}  // namespace stimforge
