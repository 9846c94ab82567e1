#include "models.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/core.hpp>

#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"
#include "stimforge/render/camera.hpp"

namespace stimforge::test {

Mesh ball() {
  constexpr std::uint32_t rings = 64;
  constexpr std::uint32_t around = 128;
  Mesh mesh;
  for (std::uint32_t i = 0; i < (rings + 1) * around; ++i) {
    const std::uint32_t ring = i / around;
    const cv::Vec3f normal = rotation_of(360.0 * (i % around) / around, 0, 0) *
                             rotation_of(0, 180.0 * ring / rings, 0) * cv::Vec3f(0, 1, 0);
    mesh.vertices.push_back({normal / 2, normal});
    const std::uint32_t next = ring * around + (i + 1) % around;
    if (ring == rings) continue;
    mesh.triangles.push_back({{i, i + around, next}});
    mesh.triangles.push_back({{next, i + around, next + around}});
  }
  return mesh;
}

Mesh card(float width, float height) {
  Mesh mesh;
  for (const cv::Vec2f& uv : {cv::Vec2f(0, 0), cv::Vec2f(0, 1), cv::Vec2f(1, 1), cv::Vec2f(1, 0)}) {
    mesh.vertices.push_back({{(uv[0] - 0.5F) * width, (0.5F - uv[1]) * height, 0}, {0, 0, 1}, uv});
  }
  mesh.triangles = {{{0, 1, 2}}, {{0, 2, 3}}};
  return mesh;
}

cv::Mat disc_mask(int side, double radius) {
  cv::Mat_<uchar> mask(side, side);
  const double middle = (side - 1) / 2.0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      mask(y, x) = cv::saturate_cast<uchar>(255 * (radius + 0.5 - std::hypot(x - middle, y - middle)));
    }
  }
  return mask;
}

double area_of(const cv::Mat& mask) { return cv::sum(mask)[0] / 255; }

Scene run_step(const std::string& step, const Scene& scene, const Given& given) {
  Supplies supplies;
  if (!given.donor.empty()) supplies.donor = [&](DonorKind) { return given.donor; };
  supplies.mesh = [&] { return given.mesh ? std::make_shared<const Mesh>(*given.mesh) : nullptr; };
  return apply_chain(parse_chain(builtin_operators(), {step}), scene, Random(given.seed), supplies);
}

Scene blank_scene(cv::Size size, int channels) {
  return make_scene(cv::Mat(size, CV_8UC(channels), cv::Scalar::all(mid_gray)));
}

double drawn(const Scene& scene, const std::string& column) { return std::stod(scene.drawn.at(column)); }

}  // namespace stimforge::test
