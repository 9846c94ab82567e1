#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "stimforge/imageset/run/failures.hpp"
#include "stimforge/imageset/run/stimulus_maker.hpp"

namespace stimforge {

struct ItemResult {
  Item item;
  std::vector<ManifestRow> rows = {};
  /// In the first pass, in place of rows.
  std::vector<Contribution> contributions = {};
  /// The ids of the rows that an earlier run had made.
  std::set<std::string> kept = {};
  ItemFailures failures = {};
};

/// Adds one stimulus's part to the result.
using ItemWork = std::function<void(StimulusMaker&, const Condition&, ItemResult&)>;
/// The rows of an item that need no work.
using KeptRows = std::map<const Condition*, ManifestRow>;

/// Stands in for the rows of an item that a pass has no use for.
KeptRows skipped_rows(const Plan& plan, const Item& item);

/// Makes a stimulus without saving it. Where the set in `folder` has the same pixels, compressed in
/// another way, the row gets the hash of that file.
void rebuild_beside(const Path& folder, StimulusMaker& maker, const Condition& condition, ItemResult& result);

/// Runs `work` for each stimulus, on all threads, and hands each item's result to `collect` in the manifest's
/// order. Only a few items are in memory at a time. An Error fails its stimulus alone, and is noted.
/// The photo of an item whose rows `find_kept` gives in full is not read.
Failures run_items(const Plan& plan, const SetTargets& targets,
                   const std::vector<const Condition*>& conditions, const ItemWork& work,
                   const std::function<void(const ItemResult&)>& collect, const Progress& progress,
                   Shard shard = {}, const std::function<KeptRows(const Item&)>& find_kept = {});

std::size_t count_stimuli(const Plan& plan, const std::vector<const Condition*>& conditions,
                          Shard shard = {});

}  // namespace stimforge
