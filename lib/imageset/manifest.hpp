#pragma once

#include <string>
#include <vector>

#include "stimforge/core/scene.hpp"
#include "stimforge/imageset/recipe.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge {

/// The columns of a recipe's manifest: the standard ones, then what its operators draw.
std::vector<std::string> manifest_columns(const Recipe& recipe);

/// Cells by column name. An absent cell is empty.
using ManifestRow = std::map<std::string, std::string, std::less<>>;

std::string manifest_line(const ManifestRow& row, const std::vector<std::string>& columns);
ManifestRow manifest_row(const Table& table, std::size_t row);

/// A finished imageset on disk.
class Imageset {
 public:
  enum class Extent { whole, whole_or_shard };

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
