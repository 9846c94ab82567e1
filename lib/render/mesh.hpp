#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <opencv2/core/matx.hpp>

#include "stimforge/io/file.hpp"
#include "stimforge/render/texture.hpp"

namespace stimforge {

struct Vertex {
  cv::Vec3f position;
  cv::Vec3f normal;
  /// (0, 0) is the texture's top left corner, and (1, 1) its bottom right.
  cv::Vec2f uv = {};
  /// Linear RGB, 0..1. It multiplies the texture.
  cv::Vec3f color = {1, 1, 1};
};

struct Triangle {
  /// Anticlockwise, seen from the side that their normals point to.
  std::array<std::uint32_t, 3> corners;
  /// In Mesh::textures.
  std::optional<std::uint32_t> texture = std::nullopt;
};

/// Opaque, two-sided triangles, with +Y up and the front facing +Z. Rendering only reads a mesh, so any
/// number of threads may share one.
struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;
  std::vector<Texture> textures;
  /// The file's copyright record, or empty.
  std::string credit;
  /// The other files that it was read from, such as materials and textures. Sorted.
  std::vector<Path> parts = {};
};

/// Reads glTF, OBJ, PLY, STL, FBX or another format that assimp knows, and normalises it. Textures and other
/// parts must be inside the file or its folder. Errors name the file.
std::shared_ptr<const Mesh> load_mesh(const Path& path);

/// A box, at first around nothing.
struct Bounds {
  cv::Vec3f low = cv::Vec3f::all(std::numeric_limits<float>::infinity());
  cv::Vec3f high = -low;

  void include(const cv::Vec3f& point) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
  [[nodiscard]] cv::Vec3f sides() const { return high - low; }
  [[nodiscard]] cv::Vec3f centre() const { return (low + high) / 2; }
};

Bounds bounds_of(const Mesh& mesh);
/// Centred on its bounding box, whose longest side becomes 1.
Mesh normalised(Mesh mesh);
Mesh rotated(Mesh mesh, const cv::Matx33f& rotation);

}  // namespace stimforge
