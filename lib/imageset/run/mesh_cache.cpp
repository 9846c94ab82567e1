#include "stimforge/imageset/run/mesh_cache.hpp"

#include <algorithm>

#include "stimforge/render/mesh.hpp"

namespace stimforge {

std::shared_ptr<const Mesh> MeshCache::load(const Path& path, const Path& collection) {
  constexpr std::size_t capacity = 6;
  std::shared_ptr<Entry> entry;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, path, &Entry::path);
    entry = found != entries_.end() ? *found : entries_.emplace_back(std::make_shared<Entry>(path));
    if (entries_.size() > capacity) entries_.pop_front();
  }
  const std::scoped_lock lock(entry->mutex);
  if (!entry->mesh) entry->mesh = load_mesh(path, collection);
  return entry->mesh;
}

}  // namespace stimforge
