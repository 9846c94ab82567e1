#pragma once

#include <map>
#include <string_view>

namespace stimforge {

/// Contents, by file name, of assets built into the program. See cmake/Embed.cmake.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

}  // namespace stimforge
