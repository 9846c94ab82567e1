#pragma once

#include "stimforge/io/file.hpp"

namespace stimforge {

/// What a file that was given as annotations holds, whether or not that can be read.
enum class FileKind { unknown, coco, sa1b, archive, labelme, label_studio, cvat_xml, other_xml };

/// By content. A damaged file is unknown, and so is a COCO file without masks.
FileKind kind_of_file(const Path& path);

}  // namespace stimforge
