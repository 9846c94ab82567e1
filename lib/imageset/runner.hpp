#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stimforge/imageset/stimulus_maker.hpp"

namespace stimforge {

struct ItemResult {
  Item item;
  std::vector<ManifestRow> rows = {};
  /// In the first pass, in place of rows.
  std::vector<Contribution> contributions = {};
  /// Why its stimuli could not all be made, or empty.
  std::string failure = {};
};

/// Adds one stimulus's part to the result.
using ItemWork = std::function<void(StimulusMaker&, const Condition&, ItemResult&)>;

/// Runs `work` for each stimulus, on all threads, and hands each item's result to `collect` in the manifest's
/// order. Only a few items are in memory at a time. An Error fails its item alone, and is noted.
/// Returns the number of items that failed.
std::size_t run_items(const Plan& plan, const SetTargets& targets,
                      const std::vector<const Condition*>& conditions, const ItemWork& work,
                      const std::function<void(const ItemResult&)>& collect, const Progress& progress,
                      Shard shard = {});

std::size_t count_stimuli(const Plan& plan, const std::vector<const Condition*>& conditions,
                          Shard shard = {});

}  // namespace stimforge
