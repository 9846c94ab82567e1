#include "stimforge/io/temporary_folder.hpp"

#include <fmt/core.h>

#include "stimforge/io/system/failure.hpp"
#include "stimforge/io/system/system.hpp"

namespace stimforge {

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() /
            fmt::format("stimforge-{:012x}", os::random_bits() >> 16)) {
  while_writing(path_, [&] { os::make_private_folder(path_); });
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace stimforge
