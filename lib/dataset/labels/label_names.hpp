#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stimforge/dataset/labels/class_list.hpp"
#include "stimforge/io/label_image.hpp"

namespace stimforge {

struct Label {
  std::string name;
  /// An unnamed 255 is the object in masks of black and white, and means "ignore" among other labels.
  bool may_be_void = false;
};

/// The class of a value in `image`, or nothing for the background. Without a list, it is named after the
/// value.
std::optional<Label> name_label(std::int32_t value, const LabelImage& image, const ClassList& classes);

/// Whether all are named as the photos of PASCAL VOC 2008 to 2012 are, such as 2007_000032.png.
bool are_voc_names(const std::vector<std::string>& files);
ClassList voc_class_list();

}  // namespace stimforge
