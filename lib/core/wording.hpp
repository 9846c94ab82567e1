#pragma once

#include <string>
#include <vector>

namespace stimforge {

/// "1 source" or "3 sources". By default the plural adds an s.
std::string counted(std::size_t count, const std::string& one, const std::string& several = {});
/// "a, b, c and 4 more", each within `quote`s.
std::string first_few(const std::vector<std::string>& names, const std::string& quote = {});

}  // namespace stimforge
