#include "stimforge/dataset/listing.hpp"

#include <algorithm>
#include <set>

#include <simdjson.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/paths.hpp"

namespace stimforge {

namespace fs = std::filesystem;

namespace {

std::string printable(const std::string& name) {
  if (simdjson::validate_utf8(name)) return name;
  std::string shown;
  for (const unsigned char byte : name)
    shown += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02X}", byte);
  return shown;
}

/// Names go into tables, which are UTF-8.
void check_name(const Path& folder, const std::string& name) {
  if (!simdjson::validate_utf8(name))
    fail("{}: the name is not UTF-8 text; rename it", (folder / printable(name)).string());
}

bool is_litter(const std::string& name) {
  return name.starts_with("._") || name.starts_with(".git") || name == ".DS_Store" ||
         lower_case(name) == "thumbs.db" || lower_case(name) == "desktop.ini";
}

}  // namespace

bool has_ending(std::string_view name, Endings endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return name.size() >= ending.size() && lower_case(name.substr(name.size() - ending.size())) == ending;
  });
}

Listing list_folder(const Path& folder, Endings endings) {
  if (!fs::is_directory(folder)) fail("{}: no such folder", folder.string());
  const std::size_t prefix = (folder / "").generic_string().size();
  Listing listing;
  // The folders above count as visited, since a link to one of them is a loop.
  std::set<Path> visited;
  for (Path above = real_path(folder); above.has_relative_path();)
    visited.insert(above = above.parent_path());
  // Links wait, and are followed in order, so that the name a folder goes by does not depend on the disk.
  for (std::set<Path> waiting = {folder}; !waiting.empty();) {
    const Path top = waiting.extract(waiting.begin()).value();
    if (!visited.insert(real_path(top)).second) continue;
    for (auto entry = fs::recursive_directory_iterator(top); entry != fs::end(entry); ++entry) {
      const Path& path = entry->path();
      const bool is_hidden = path.filename().string().starts_with('.');
      std::error_code broken_link;
      const std::string name = path.generic_string().substr(prefix);
      if (is_hidden) {
        if (!is_litter(path.filename().string())) listing.others.push_back(name);
        entry.disable_recursion_pending();
      } else if (!entry->is_directory(broken_link)) {
        if (has_ending(name, endings) && entry->is_regular_file(broken_link)) {
          listing.files.push_back(name);
        } else if (!is_litter(path.filename().string())) {
          listing.others.push_back(name);
        }
      } else if (entry->is_symlink()) {
        waiting.insert(path);
      } else if (!visited.insert(real_path(path)).second) {
        entry.disable_recursion_pending();
      }
    }
  }
  std::ranges::sort(listing.files);
  for (const std::string& file : listing.files) check_name(folder, file);
  for (std::string& file : listing.others) file = printable(file);
  std::ranges::sort(listing.others);
  return listing;
}

std::vector<std::string> list_files(const Path& folder, Endings endings) {
  return list_folder(folder, endings).files;
}

Path full_folder(const Path& folder) { return (fs::absolute(folder).lexically_normal() / "").parent_path(); }

}  // namespace stimforge
