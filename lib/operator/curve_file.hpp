#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stimforge {

/// `text` if it lists points. Otherwise it is the path, from `base`, of a table with the two `columns`, whose
/// points are returned as such a list. A set's recipe thus keeps the points, and needs the file no more.
std::string listed_points(std::string_view text, const std::vector<std::string>& columns,
                          const std::filesystem::path& base);

}  // namespace stimforge
