#pragma once

#include <string>

#include "stimforge/io/folder_lock.hpp"

namespace stimforge {

namespace set_files {
inline constexpr const char* recipe = "recipe.toml";
inline constexpr const char* selection = "selection.csv";
inline constexpr const char* manifest = "manifest.csv";
inline constexpr const char* gallery = "index.html";
/// The rows made so far. While it exists, the set is not whole.
inline constexpr const char* journal = "UNFINISHED.csv";
/// The folder for stimuli that a rerun has taken out of the set.
inline constexpr const char* replaced = "replaced";
}  // namespace set_files

/// A file that differs is kept beside it as selection.N.csv.
void write_selection(const Path& folder, const std::string& text);

/// Moves a picture, by its name within the set, into the folder for replaced ones.
void set_aside(const Path& folder, const Path& name);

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
