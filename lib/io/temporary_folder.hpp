#pragma once

#include "stimforge/io/file.hpp"

namespace stimforge {

/// A new empty folder, removed with its contents afterwards.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const Path& path() const { return path_; }
  Path operator/(const Path& relative) const { return path_ / relative; }

 private:
  Path path_;
};

}  // namespace stimforge
