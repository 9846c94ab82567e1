#pragma once

#include <cstdlib>
#include <string_view>

#include "stimforge/core/error.hpp"
#include "stimforge/io/temporary_folder.hpp"

namespace stimforge::test {

/// Each target defines this. It may throw Error, as bad input does. Any other exception is a finding.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

/// For parsers that take a file.
inline Path saved(const Path& name, std::string_view bytes) {
  static const TemporaryFolder folder;
  write_file(folder / name, bytes);
  return folder / name;
}

}  // namespace stimforge::test

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): libFuzzer's entry point.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    stimforge::test::fuzz({data, size});
  } catch (const stimforge::Error&) {
    return 0;
  }
  return 0;
}
