#pragma once

#include <string>
#include <vector>

#include "stimforge/imageset/imageset.hpp"  // IWYU pragma: export
#include "stimforge/imageset/recipe.hpp"
#include "stimforge/imageset/store/set_record.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge {

/// Those that every manifest begins with.
/// They begin the manifests of every format version, so a new column goes in manifest_columns.
const std::vector<std::string>& standard_columns();
/// The columns of a recipe's manifest: the standard ones, then what its operators draw.
std::vector<std::string> manifest_columns(const Recipe& recipe);
/// Holds a StimulusKey.
inline constexpr const char* key_column = "key";

/// Cells by column name. An absent cell is empty.
using ManifestRow = std::map<std::string, std::string, std::less<>>;

std::string manifest_line(const ManifestRow& row, const std::vector<std::string>& columns);
std::string manifest_lines(const std::vector<ManifestRow>& rows, const std::vector<std::string>& columns);

// Within a set. A mask is named after its stimulus, or after its source if it is as framed.
std::string image_name(const std::string& stimulus_id);
std::string mask_name(const std::string& id);
/// Whether a row's `filename` and `mask` are those of its stimulus or source.
bool names_own_files(const ManifestRow& row);

}  // namespace stimforge
