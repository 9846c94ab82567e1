#pragma once

#include <map>
#include <set>
#include <vector>

#include "stimforge/core/progress.hpp"
#include "stimforge/imageset/store/manifest_index.hpp"

namespace stimforge {

/// All the shards of one set, as the items of an unsharded run.
class ShardParts {
 public:
  struct Item {
    /// Of the shard that has its files.
    Path folder;
    int view;
    std::vector<ManifestRow> rows;
    /// Those that the set takes from this shard.
    std::set<std::string> files = {};
  };

  /// A shard that is missing, repeated, unfinished or of another set is an error.
  explicit ShardParts(const std::vector<Path>& folders);

  /// That no shard is damaged or edited, and that all were made from the same inputs.
  void check_contents(const std::vector<std::string>& columns, const Progress& progress);

  /// In the order of their indices.
  [[nodiscard]] const std::vector<IndexedSet>& parts() const { return parts_; }
  [[nodiscard]] std::size_t items() const { return order_.size(); }
  [[nodiscard]] Item item(std::size_t index) const;

 private:
  struct Place {
    std::size_t part;
    std::size_t item;
  };
  void find_order();

  std::vector<IndexedSet> parts_;
  std::vector<Place> order_;
  /// By name, the first hash of a mask that shards from different builds have compressed differently.
  std::map<std::string, std::string> mask_digests_;
};

}  // namespace stimforge
