#include "stimforge/dataset/dataset.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {

std::optional<Path> Dataset::locate(const Photo& photo) const {
  std::string portable = photo.file_name;
  std::ranges::replace(portable, '\\', '/');
  for (const Path& relative : {Path(portable), Path(portable).filename()}) {
    std::error_code unreadable;
    if (stays_inside(relative) && std::filesystem::is_regular_file(folder / relative, unreadable)) {
      return path_within(folder, relative);
    }
  }
  return std::nullopt;
}

Path Dataset::path_of(const Photo& photo) const {
  if (auto path = locate(photo)) return *std::move(path);
  fail("{} is missing from {}", photo.file_name, folder.string());
}

std::optional<std::uint32_t> Dataset::find_category(const std::string& category) const {
  const auto key = [](const std::string& text) {
    const std::string lower = lower_case(trim(text));
    return lower == "plane" ? "airplane" : lower;
  };
  auto found = std::ranges::find(categories, category);
  if (found == categories.end()) found = std::ranges::find(categories, key(category), key);
  if (found == categories.end()) return std::nullopt;
  return found - categories.begin();
}

}  // namespace stimforge
