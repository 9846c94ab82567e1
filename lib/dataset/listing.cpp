#include "stimforge/dataset/listing.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {

namespace fs = std::filesystem;

bool has_ending(std::string_view name, Endings endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return name.size() >= ending.size() && lower_case(name.substr(name.size() - ending.size())) == ending;
  });
}

std::vector<std::string> list_files(const Path& folder, Endings endings) {
  if (!fs::is_directory(folder)) fail("{}: no such folder", folder.string());
  const std::size_t prefix = (folder / "").native().size();
  std::vector<std::string> files;
  for (auto entry = fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink);
       entry != fs::end(entry); ++entry) {
    const Path& path = entry->path();
    if (path.filename().native().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (has_ending(path.native(), endings) && entry->is_regular_file()) {
      files.push_back(path.native().substr(prefix));
    }
  }
  std::ranges::sort(files);
  return files;
}

Path full_folder(const Path& folder) { return (fs::absolute(folder).lexically_normal() / "").parent_path(); }

}  // namespace stimforge
