#pragma once

#include "stimforge/io/file.hpp"

namespace stimforge {

/// Makes the folder, and keeps other runs out of it for as long as this lives, on other machines too.
class FolderLock {
 public:
  enum class IfTaken { refuse, wait };

  FolderLock(const Path& folder, IfTaken if_taken);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// Removes the half-written files that a killed run left in the folder, or directly in one of its
  /// subfolders.
  void remove_leftovers(const Path& subfolder = {}) const;

 private:
  Path file_;
  int descriptor_ = -1;
};

/// The subfolder in which a command gathers its files, to move them out once all are whole. While it exists,
/// the folder's contents may be incomplete. It counts as a leftover, so it never stands in the way of a
/// rerun.
inline constexpr const char* staging_folder = "UNFINISHED.stimforge-partial";

}  // namespace stimforge
