#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stimforge/imageset/rerun/stimulus_key.hpp"
#include "stimforge/imageset/store/manifest_index.hpp"

namespace stimforge {

/// A stimulus that an earlier run made.
struct StoredStimulus {
  std::string id;
  std::string condition;
  /// Empty for a picture that its run was killed before listing, or whose manifest has been removed.
  ManifestRow row;
};

/// What earlier runs left in a set's folder. Views count from 0.
class EarlierWork {
 public:
  /// By stimulus id.
  using Rows = std::map<std::string, ManifestRow>;

  EarlierWork(Path set_folder, SetRecord set_record);

  const Path folder;
  const SetRecord record;
  const RecipeOutline recipe;
  const bool is_unfinished;

  /// Null unless some run came to its end.
  [[nodiscard]] const ManifestIndex* manifest() const { return manifest_ ? &*manifest_ : nullptr; }
  /// Those that have rows.
  [[nodiscard]] std::set<std::string> sources() const;
  [[nodiscard]] Rows rows_of(const std::string& source, int view) const;
  [[nodiscard]] std::vector<StoredStimulus> stimuli_of(const std::string& source, int view) const;
  /// Of the mask that the source's stimuli share, or "" if none lists it.
  [[nodiscard]] std::string source_mask_digest(const std::string& source) const;

  /// Refuses a manifest with other columns. Those of steps and factors may come and go with a changed recipe.
  void check_columns(const std::vector<std::string>& columns, bool is_recipe_changed);
  /// Marks the set as unfinished, by a journal in these columns that can be appended to, drops the rows of
  /// the `outdated` sources, and moves their files aside. The rows take on the `gained` cells.
  void resume(const std::vector<std::string>& columns, const std::set<std::string>& outdated,
              const Rows& gained);

 private:
  /// The manifest first, since the journal's rows are the newer.
  [[nodiscard]] std::vector<const ManifestIndex*> tables() const;
  void set_files_aside(const std::string& source) const;

  std::optional<ManifestIndex> manifest_;
  /// Unset if it is damaged, too.
  std::optional<ManifestIndex> journal_;
};

}  // namespace stimforge
