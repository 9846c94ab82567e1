#pragma once

#include <string>

#include "stimforge/imageset/recipe.hpp"

// The folders that conditions name, in the text of a resolved recipe. A project may be moved with its sets
// and its collections, whose images are checked by their contents.

namespace stimforge {

/// For comparing recipes.
std::string without_folders(std::string text);

/// With those of `recipe`, the relative ones as seen from `set`.
std::string with_folders(std::string text, const Recipe& recipe, const Path& set);

}  // namespace stimforge
