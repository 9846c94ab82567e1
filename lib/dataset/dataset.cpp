#include "stimforge/dataset/dataset.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/download/http.hpp"

namespace stimforge {
namespace {

Path portable_name(const Photo& photo) {
  std::string portable = photo.file_name;
  std::ranges::replace(portable, '\\', '/');
  return portable;
}

bool can_download(const Dataset& dataset, const Photo& photo) {
  return dataset.download && is_web_address(photo.download_url);
}

}  // namespace

std::optional<Path> Dataset::locate(const Photo& photo) const {
  const Path full = portable_name(photo);
  for (const Path& relative : {full, full.filename()}) {
    std::error_code unreadable;
    if (stays_inside(relative) && std::filesystem::is_regular_file(folder / relative, unreadable)) {
      return path_within(folder, relative);
    }
  }
  return std::nullopt;
}

bool Dataset::is_available(const Photo& photo) const { return can_download(*this, photo) || locate(photo); }

Path Dataset::path_of(const Photo& photo) const {
  if (can_download(*this, photo)) {
    // Not locate(), which could take the cached 1.jpg of another photo for b/1.jpg.
    const Path full = portable_name(photo);
    Path path = path_within(folder, stays_inside(full) ? full : full.filename());
    std::error_code unreadable;
    if (!std::filesystem::is_regular_file(path, unreadable)) download(photo, path);
    return path;
  }
  if (auto path = locate(photo)) return *std::move(path);
  fail("{} is missing from {}{}", photo.file_name, folder.string(),
       download ? ", and has no http or https coco_url" : "");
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
