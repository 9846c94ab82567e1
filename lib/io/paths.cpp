#include "stimforge/io/paths.hpp"

#include <algorithm>
#include <string_view>

#include "stimforge/io/system/failure.hpp"
#include "stimforge/io/system/system.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;
using Text = std::string_view;

/// Takes all the bytes of the first letter.
Text take_letter(Text& text) {
  std::size_t length = 1;
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  const Text letter = text.substr(0, length);
  text.remove_prefix(letter.size());
  return letter;
}

/// Takes what stands for one letter from the pattern, and says whether it stands for this one.
bool take_match(Text& pattern, Text letter) {
  const bool is_negated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const std::size_t first = is_negated ? 2 : 1;
  const std::size_t end = pattern.starts_with('[') ? pattern.find(']', first + 1) : Text::npos;
  if (end == Text::npos) {
    const Text wanted = take_letter(pattern);
    return wanted == "?" || wanted == letter;
  }
  bool is_in_set = false;
  for (Text set = pattern.substr(first, end - first); !set.empty();) {
    const Text low = take_letter(set);
    const bool is_range = set.size() > 1 && set.front() == '-';
    if (is_range) set.remove_prefix(1);
    const Text high = is_range ? take_letter(set) : low;
    is_in_set = is_in_set || (low <= letter && letter <= high);
  }
  pattern.remove_prefix(end + 1);
  return is_in_set != is_negated;
}

bool matches(Text pattern, Text name) {
  if (name.starts_with('.') && !pattern.starts_with('.')) return false;
  // After a mismatch, only the last star needs to take one more letter.
  Text from_star;
  Text after_star;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      from_star = pattern;
      after_star = name;
      pattern.remove_prefix(1);
    } else if (pattern.empty() || !take_match(pattern, take_letter(name))) {
      if (from_star.empty()) return false;
      take_letter(after_star);
      pattern = from_star.substr(1);
      name = after_star;
    }
  }
  return pattern.find_first_not_of('*') == Text::npos;
}

}  // namespace

Path real_path(const Path& path) {
  Path existing = fs::absolute(path.empty() ? "." : path);
  Path rest;
  for (std::error_code absent; existing.has_relative_path() && !fs::exists(existing, absent);) {
    rest = existing.filename() / rest;
    existing = existing.parent_path();
  }
  return while_reading(
      path, [&] { return (os::final_name(existing) / rest / "").lexically_normal().parent_path(); });
}

std::vector<Path> matching_paths(const Path& folder, const std::string& pattern) {
  std::error_code unreadable;
  std::vector<Path> found = {folder / Path(pattern).root_path()};
  for (const Path& part : Path(pattern).relative_path()) {
    const std::string wanted = part.string();
    std::vector<Path> deeper;
    for (const Path& parent : found) {
      if (wanted.find_first_of("*?[") == std::string::npos) {
        if (fs::exists(parent / part, unreadable)) deeper.push_back(parent / part);
        continue;
      }
      for (const fs::directory_entry& entry : fs::directory_iterator(parent / ".", unreadable)) {
        const Path name = entry.path().filename();
        if (matches(wanted, name.string())) deeper.push_back(parent / name);
      }
    }
    found = std::move(deeper);
  }
  std::ranges::sort(found, {}, [](const Path& path) { return path.generic_string(); });
  return found;
}

}  // namespace stimforge
