#include "stimforge/dataset/labels/class_list.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <sstream>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/labels/yolo_yaml.hpp"
#include "stimforge/dataset/listing.hpp"
#include "stimforge/io/label_image.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge {
namespace {

constexpr std::array list_names = {"data.yaml",   "dataset.yaml",    "labelmap.txt", "_classes.csv",
                                   "classes.csv", "class_names.txt", "classes.txt",  "obj.names"};

/// From "128,0,0".
std::optional<std::int32_t> parse_color(std::string_view text) {
  std::vector<int> levels;
  for (const std::string& part : split(text, ',')) {
    const std::int64_t level = parse_integer(part).value_or(-1);
    if (level < 0 || level > 255) return std::nullopt;
    levels.push_back(static_cast<int>(level));
  }
  return levels.size() == 3 ? std::optional(pack_color(levels[0], levels[1], levels[2])) : std::nullopt;
}

void read_lines(ClassList& list) {
  list.is_unnumbered = true;
  std::string text = read_text(list.file);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text.substr(0, text.find_last_not_of(" \t\r\n") + 1));
  for (std::string line; std::getline(lines, line);) {
    std::string name(trim(line));
    if (name.empty())
      fail("{}: it has an empty line, which may or may not count as a class", list.file.string());
    // labelme gives __ignore__ the number -1.
    if (name.starts_with('#') || name == "__ignore__") continue;
    const std::vector<std::string> fields = split(name, ':');
    if (const auto color = fields.size() > 1 ? parse_color(fields[1]) : std::nullopt) {
      name = fields[0];
      if (!list.by_color.emplace(*color, name).second)
        fail("{}: '{}' and '{}' have the same colour", list.file.string(), list.by_color[*color], name);
    }
    list.by_number.emplace(list.by_number.size(), name);
  }
}

void read_table(ClassList& list) {
  const Table table = Table::read(list.file, {"pixel value", "class"});
  const std::size_t values = table.column("pixel value");
  const std::size_t names = table.column("class");
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double value = table.number(row, values);
    if (value < 0 || value > UINT16_MAX || value != std::floor(value))
      fail("{}: {} cannot be a pixel's value", table.where(row), value);
    if (!list.by_number.emplace(value, table.cell(row, names)).second)
      fail("{}: the value {} is listed twice", table.where(row), value);
  }
}

}  // namespace

ClassList read_class_list(const Path& file) {
  ClassList list;
  list.file = file;
  if (has_ending(file.string(), {".yaml", ".yml"})) {
    const std::string text = read_text(file);
    list.by_number = with_context(file.string(), [&] { return parse_yolo_names(text); });
  } else if (has_ending(file.string(), {".csv"})) {
    read_table(list);
  } else {
    read_lines(list);
  }
  if (list.by_number.empty()) fail("{}: it names no classes", file.string());
  return list;
}

ClassLists::ClassLists(const Path& top) : top_(full_folder(top)) {}

const ClassList& ClassLists::of(const Path& label_file) {
  const Path own = label_file.parent_path();
  const auto [entry, is_new] = by_folder_.try_emplace(own);
  if (!is_new) return entry->second;
  for (Path folder = full_folder(own);; folder = folder.parent_path()) {
    for (const char* name : list_names) {
      if (std::filesystem::is_regular_file(folder / name))
        return entry->second = read_class_list(folder / name);
    }
    if (folder == top_ || !folder.has_relative_path()) return entry->second;
  }
}

bool ClassLists::is_list(const Path& file) {
  return std::ranges::count(list_names, file.filename().string()) > 0;
}

}  // namespace stimforge
