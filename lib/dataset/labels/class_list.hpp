#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "stimforge/io/file.hpp"

namespace stimforge {

/// What the numbers or colours in label files stand for.
struct ClassList {
  /// Empty if there is no list.
  Path file;
  std::map<std::int64_t, std::string> by_number;
  /// Keyed by pack_color().
  std::map<std::int32_t, std::string> by_color;
  /// The file gives only an order, which is taken to start at 0.
  bool is_unnumbered = false;
};

/// YOLO's YAML file, CVAT's labelmap.txt, a table of values and names, or a name on each line.
ClassList read_class_list(const Path& file);

/// The class lists that tools leave beside their labels.
class ClassLists {
 public:
  /// Lists are sought from a label's own folder up to `top`.
  explicit ClassLists(const Path& top);
  const ClassList& of(const Path& label_file);
  static bool is_list(const Path& file);

 private:
  Path top_;
  std::map<Path, ClassList> by_folder_;
};

}  // namespace stimforge
