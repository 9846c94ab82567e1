#include "stimforge/imageset/store/recorded_folders.hpp"

#include "stimforge/io/paths.hpp"
#include "stimforge/io/toml_section.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

/// Any beyond the last of `folders` are erased.
std::string replace_folders(std::string text, const std::vector<std::string>& folders) {
  constexpr std::string_view key = " = { folder = ";
  std::size_t index = 0;
  for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at), ++index) {
    const std::string folder = index < folders.size() ? folders[index] : "";
    at += key.size();
    text.replace(at, text.find(", crop = ", at) - at, folder);
    at += folder.size();
  }
  return text;
}

}  // namespace

std::string without_folders(std::string text) { return replace_folders(std::move(text), {}); }

std::string with_folders(std::string text, const Recipe& recipe, const Path& set) {
  const Path base = real_path(set);
  std::vector<std::string> folders;
  for (const Condition& condition : recipe.conditions) {
    if (!condition.collection) continue;
    const Path& folder = condition.collection->folder;
    const Path full = fs::absolute(folder).lexically_normal();
    // No relative path leads to another drive.
    const Path recorded = folder.is_absolute() ? folder : full.lexically_proximate(base);
    folders.push_back(toml_quote(recorded.generic_string()));
  }
  return replace_folders(std::move(text), folders);
}

}  // namespace stimforge
