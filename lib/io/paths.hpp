#pragma once

#include <string>
#include <vector>

#include "stimforge/io/file.hpp"

namespace stimforge {

/// The one name that a place has however it is reached: in full, without links, and in the case that it has
/// on the disk. It need not exist yet.
Path real_path(const Path& path);

/// What exists of `folder / pattern`, in the order of the names. In the pattern, `*` stands for any part of a
/// name, `?` for one letter, and `[1-4]` or `[!x]` for one of a set. None stands for a leading dot, and case
/// counts on every system.
std::vector<Path> matching_paths(const Path& folder, const std::string& pattern);

}  // namespace stimforge
