#pragma once

#include <memory>

#include "stimforge/io/file.hpp"

namespace stimforge {

/// The file's bytes, of which only those that are touched are read. Null if it is empty.
std::shared_ptr<const char> map_file(const InputFile& file);

}  // namespace stimforge
