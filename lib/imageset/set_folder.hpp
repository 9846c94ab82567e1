#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stimforge/imageset/shard.hpp"
#include "stimforge/io/folder_lock.hpp"

namespace stimforge {

namespace set_files {
inline constexpr const char* recipe = "recipe.toml";
inline constexpr const char* selection = "selection.csv";
inline constexpr const char* manifest = "manifest.csv";
inline constexpr const char* gallery = "index.html";
/// The rows made so far. While it exists, the set is not whole.
inline constexpr const char* journal = "UNFINISHED.csv";
}  // namespace set_files

/// The [set] table that follows the resolved recipe in a set's recipe.toml.
struct SetRecord {
  /// The text before it.
  std::string recipe;
  /// Those that were asked for, of the recipe's.
  std::vector<std::string> conditions;
  std::size_t stimuli = 0;
  std::string selection_digest;
  /// The part of the set that the folder holds, and that `stimuli` counts.
  Shard shard = {};

  bool operator==(const SetRecord&) const = default;
};

/// The first line in which two recipes differ, as each has it.
std::optional<std::pair<std::string, std::string>> first_difference(const std::string& a,
                                                                    const std::string& b);

/// An error if the folder is not an imageset.
SetRecord read_set_record(const Path& folder);
void write_set_record(const Path& folder, const SetRecord& record);
/// The user's own columns are not carried over, so a file that differs is kept beside it as selection.N.csv.
void write_selection(const Path& folder, const std::string& text);

/// Whether it is what a killed run or a file browser leaves.
bool is_clutter(const Path& entry);
/// Whether it is absent, or holds only clutter.
bool is_vacant(const Path& folder);

/// Makes a set's folder, and refuses other runs for as long as this lives. Removes half-written files.
class FolderClaim {
 public:
  explicit FolderClaim(const Path& folder);

 private:
  FolderLock lock_;
};

}  // namespace stimforge
