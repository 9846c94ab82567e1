#pragma once

#include <map>
#include <string>

#include "stimforge/imageset/store/manifest.hpp"

namespace stimforge {

/// Compares a set's files with their listed hashes, reading each file once.
class FileCheck {
 public:
  explicit FileCheck(Path folder) : folder_(std::move(folder)) {}

  /// Whether the file exists inside the folder with this SHA-256.
  bool has(const std::string& name, const std::string& digest);
  bool has_files_of(const ManifestRow& row);

 private:
  Path folder_;
  /// By name. Empty for a missing file.
  std::map<std::string, std::string> digests_;
};

enum class Likeness { same, other, damaged };
/// Of a file's contents and a PNG that was just made. Damage leaves the same pixels or none, since a PNG has
/// checksums. An editor leaves other pixels.
Likeness compare_pictures(std::string_view found, std::string_view made);

}  // namespace stimforge
