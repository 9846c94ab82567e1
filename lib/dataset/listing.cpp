#include "stimforge/dataset/listing.hpp"

#include <algorithm>
#include <set>

#include <simdjson.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {

namespace fs = std::filesystem;

namespace {

/// Names go into tables, which are UTF-8.
void check_name(const Path& folder, const std::string& name) {
  if (simdjson::validate_utf8(name)) return;
  std::string shown;
  for (const unsigned char byte : name)
    shown += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02X}", byte);
  fail("{}: the name is not UTF-8 text; rename it", (folder / shown).string());
}

}  // namespace

bool has_ending(std::string_view name, Endings endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return name.size() >= ending.size() && lower_case(name.substr(name.size() - ending.size())) == ending;
  });
}

std::vector<std::string> list_files(const Path& folder, Endings endings) {
  if (!fs::is_directory(folder)) fail("{}: no such folder", folder.string());
  const std::size_t prefix = (folder / "").native().size();
  std::vector<std::string> files;
  // The folders above count as visited, since a link to one of them is a loop.
  std::set<Path> visited;
  for (Path above = fs::canonical(folder); above.has_relative_path();)
    visited.insert(above = above.parent_path());
  // Links wait, and are followed in order, so that the name a folder goes by does not depend on the disk.
  for (std::set<Path> waiting = {folder}; !waiting.empty();) {
    const Path top = waiting.extract(waiting.begin()).value();
    if (!visited.insert(fs::canonical(top)).second) continue;
    for (auto entry = fs::recursive_directory_iterator(top); entry != fs::end(entry); ++entry) {
      const Path& path = entry->path();
      const bool is_hidden = path.filename().native().starts_with('.');
      std::error_code broken_link;
      if (!entry->is_directory(broken_link)) {
        if (!is_hidden && has_ending(path.native(), endings) && entry->is_regular_file())
          files.push_back(path.native().substr(prefix));
      } else if (entry->is_symlink()) {
        if (!is_hidden) waiting.insert(path);
      } else if (is_hidden || !visited.insert(fs::canonical(path)).second) {
        entry.disable_recursion_pending();
      }
    }
  }
  std::ranges::sort(files);
  for (const std::string& file : files) check_name(folder, file);
  return files;
}

Path full_folder(const Path& folder) { return (fs::absolute(folder).lexically_normal() / "").parent_path(); }

}  // namespace stimforge
