#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "stimforge/io/file.hpp"

namespace stimforge {

using Endings = std::initializer_list<std::string_view>;

/// Formats that cannot be decoded are listed too, so that they are named instead of silently left out.
inline const Endings image_endings = {".jpg",  ".jpeg", ".jfif", ".png", ".tif",
                                      ".tiff", ".webp", ".bmp",  ".gif", ".heic"};
/// Of the label image of NAME.jpg. They are equally long.
inline const Endings mask_endings = {".mask.png", "_mask.png"};

/// In any letter case.
bool has_ending(std::string_view name, Endings endings);

/// The files at any depth, relative to `folder`. Sorted, since the order of a listing differs between disks.
/// Hidden files and folders are left out.
std::vector<std::string> list_files(const Path& folder, Endings endings);

/// Absolute, and with no ".." or trailing slash, so that its name and its parent can be asked for.
Path full_folder(const Path& folder);

}  // namespace stimforge
