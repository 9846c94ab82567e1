#pragma once

#include <cstdio>
#include <string>

#include "stimforge/io/temporary_folder.hpp"

namespace stimforge::test {

Path source_path(const Path& relative);
Path program_path(const std::string& name = "stimforge");
/// In the reference data beside the project, or under $STIMFORGE_SHARED.
Path shared_path(const Path& relative);
/// If not, prints the line that makes CTest list the test as skipped.
bool has_shared(const Path& relative);

using Scratch = TemporaryFolder;

}  // namespace stimforge::test

#define SKIP_WITHOUT_SHARED(relative) \
  if (!::stimforge::test::has_shared(relative)) return

#ifdef _WIN32
#define SKIP_ON_WINDOWS(reason) \
  if (std::puts("SKIPPED: " reason) >= 0) return
#else
#define SKIP_ON_WINDOWS(reason) static_cast<void>(0)
#endif
