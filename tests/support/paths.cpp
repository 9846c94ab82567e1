#include "support/paths.hpp"

#include <cstdlib>

#include "stimforge/core/error.hpp"

namespace stimforge::test {

Path source_path(const Path& relative) { return Path(STIMFORGE_SOURCE_DIR) / relative; }

Path program_path(const std::string& name) {
  return Path(STIMFORGE_BINARY_DIR) / (name + STIMFORGE_PROGRAM_SUFFIX);
}

Path shared_path(const Path& relative) {
  const char* chosen = std::getenv("STIMFORGE_SHARED");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return (chosen != nullptr ? Path(chosen) : source_path("../shared")) / relative;
}

bool has_shared(const Path& relative) {
  if (std::filesystem::exists(shared_path(relative))) return true;
  fmt::print("SKIPPED: the reference data {} is missing\n", shared_path(relative).string());
  return false;
}

}  // namespace stimforge::test
