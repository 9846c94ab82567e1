#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stimforge/imageset/plan.hpp"
#include "stimforge/imageset/store/manifest_index.hpp"

namespace stimforge {

/// The stimuli that earlier runs listed in a set's manifest and journal. Views count from 0.
class EarlierWork {
 public:
  /// By stimulus id.
  using Rows = std::map<std::string, ManifestRow>;

  explicit EarlierWork(Path folder);

  [[nodiscard]] const Path& folder() const { return folder_; }
  /// Whether the set is marked as unfinished.
  [[nodiscard]] bool is_unfinished() const { return is_unfinished_; }
  /// Whether some run came to its end.
  [[nodiscard]] bool has_manifest() const { return manifest_.has_value(); }
  /// Whether such a run made stimuli in that condition, and so tried it on every source.
  [[nodiscard]] bool has_ended(const std::string& condition) const;

  [[nodiscard]] std::set<std::string> sources() const;
  [[nodiscard]] std::set<int> views_of(const std::string& source) const;
  [[nodiscard]] Rows rows_of(const std::string& source, int view) const;
  [[nodiscard]] bool all_rows(const std::string& source,
                              const std::function<bool(const ManifestRow&, int view)>& holds) const;
  /// Of the mask that the source's stimuli share, or "" if none lists it.
  [[nodiscard]] std::string source_mask_digest(const std::string& source) const;
  /// Whether the folder has any in that condition, listed or not.
  [[nodiscard]] bool has_stimuli(const Plan& plan, const std::string& condition) const;

  /// Refuses a manifest with other columns. Those of steps may come and go with a changed recipe, and so
  /// may the `factors` that the earlier recipe filled.
  void check_columns(const std::vector<std::string>& columns, bool is_recipe_changed,
                     const std::vector<std::string>& factors);
  /// Marks the set as unfinished, by a journal in these columns that can be appended to, drops the rows of
  /// the `outdated` sources, and moves their files aside. The rows take on the `gained` cells.
  void resume(const std::vector<std::string>& columns, const std::set<std::string>& outdated,
              const Rows& gained);

 private:
  /// The manifest first, since the journal's rows are the newer.
  [[nodiscard]] std::vector<const ManifestIndex*> tables() const;

  Path folder_;
  bool is_unfinished_;
  std::optional<ManifestIndex> manifest_;
  /// Unset if it is damaged, too.
  std::optional<ManifestIndex> journal_;
};

}  // namespace stimforge
