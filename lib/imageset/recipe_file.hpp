#pragma once

#include <map>
#include <string>
#include <string_view>

#include "stimforge/imageset/recipe.hpp"
#include "stimforge/io/toml_section.hpp"

namespace stimforge {

/// Of recipes and imagesets. Later releases open every earlier version.
constexpr int format_version = 3;

/// Their texts, by file name.
const std::map<std::string_view, std::string_view>& builtin_recipes();
std::string_view builtin_recipe(const std::string& name);

/// A built-in recipe by name, or else a TOML file.
Recipe load_recipe(const Path& name_or_path, const Registry& registry);
/// Folders are relative to `base`. An unknown key, operator or parameter is an error that gives the line.
Recipe parse_recipe(TomlSection file, const Registry& registry, const Path& base = {});

/// The present one if the file states none. Refuses a file from a later release.
int read_format_version(TomlSection& file);

/// TOML with every default filled in and every sweep expanded. It reads back as the same recipe.
std::string resolved_toml(const Recipe& recipe);

}  // namespace stimforge
