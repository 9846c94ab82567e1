#include "stimforge/io/temporary_folder.hpp"

#include <cstdlib>

#include "stimforge/core/error.hpp"

namespace stimforge {

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "stimforge-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) fail("cannot make the temporary folder {}", pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace stimforge
