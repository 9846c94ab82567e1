#pragma once

#include "stimforge/core/scene.hpp"
#include "stimforge/render/mesh.hpp"

namespace stimforge::test {

/// White, of diameter 1, around the origin.
Mesh ball();
/// A white rectangle in the plane z = 0, facing +Z, with the whole of any texture on it.
Mesh card(float width, float height);

/// An antialiased disc in the middle of a square.
cv::Mat disc_mask(int side, double radius);
/// In pixels.
double area_of(const cv::Mat& mask);

struct Given {
  std::uint64_t seed = 0;
  cv::Mat donor = {};
  std::optional<Mesh> mesh = std::nullopt;
};

Scene run_step(const std::string& step, const Scene& scene, const Given& given = {});
/// What a source that is only a mesh starts from.
Scene blank_scene(cv::Size size, int channels = 3);
double drawn(const Scene& scene, const std::string& column);

}  // namespace stimforge::test
