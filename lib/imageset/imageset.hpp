#pragma once

#include <string>

#include "stimforge/core/scene.hpp"
#include "stimforge/imageset/set_record.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge {

/// A finished imageset on disk, with its whole manifest in memory.
class Imageset {
 public:
  using Extent = SetExtent;

  /// An unfinished set, or one whose manifest has lost rows, is an error.
  explicit Imageset(Path folder, Extent extent = Extent::whole);

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const Table& manifest() const { return manifest_; }
  [[nodiscard]] std::size_t size() const { return manifest_.rows(); }
  [[nodiscard]] std::string cell(std::size_t row, std::string_view column) const;

  [[nodiscard]] Path image_path(std::size_t row) const;
  /// Empty for a stimulus without a mask.
  [[nodiscard]] Path mask_path(std::size_t row) const;
  /// The saved image with its mask, the chosen instance's box and the scale.
  [[nodiscard]] Scene load(std::size_t row) const;

 private:
  Path folder_;
  Table manifest_;
};

}  // namespace stimforge
