#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "stimforge/io/file.hpp"
#include "stimforge/operator/supplies.hpp"

namespace stimforge {

/// The few meshes loaded last. A category's sources and views follow each other, so that is enough.
class MeshCache {
 public:
  /// As load_mesh() takes them.
  std::shared_ptr<const Mesh> load(const Path& path, const Path& collection = {});

 private:
  struct Entry {
    Path path;
    std::mutex mutex;
    std::shared_ptr<const Mesh> mesh;
  };
  std::mutex mutex_;
  std::deque<std::shared_ptr<Entry>> entries_;
};

}  // namespace stimforge
