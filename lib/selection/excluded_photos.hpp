#pragma once

#include <set>
#include <string>
#include <string_view>

#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// Photos that a set must not use. They are known by fingerprints, which a recipe can store, and which hold
/// in any annotation file or folder.
struct ExcludedPhotos {
  /// Hexadecimal ones. Even two sets of a million photos almost never have a false match.
  static constexpr std::size_t digits = 16;

  std::set<std::string> fingerprints;

  /// By the SHA-256 of its file.
  void add_contents(std::string_view digest);
  /// By the address it was published at, which also finds a copy that has been saved again.
  void add_address(std::string_view url);
  /// A last resort, since other photos may have the same id or name. The file's name may be empty.
  void add_names(const std::string& id, const std::string& file_name);

  /// Reads the photo's file, and so may download it.
  [[nodiscard]] bool contains(const Dataset& dataset, const Photo& photo) const;
  /// As far as its names and address tell.
  [[nodiscard]] bool lists(const Photo& photo) const;
};

}  // namespace stimforge
