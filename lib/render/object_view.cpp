#include "stimforge/render/object_view.hpp"

#include <cmath>

#include "stimforge/core/pixels.hpp"
#include "stimforge/render/rows.hpp"

namespace stimforge {
namespace {

/// Pixels on the outline get this many packets of rays, and all others one.
constexpr int edge_passes = 4;
constexpr int rays_per_quarter = packet_size / 4;

/// Where rays cross a pixel: a lattice with no two in one row or column, of which each pass is also one. Each
/// run of four lanes lies in one quarter of the pixel.
std::array<Packet<cv::Point2f>, edge_passes> sample_points() {
  constexpr int count = edge_passes * packet_size;
  std::array<Packet<cv::Point2f>, edge_passes> passes;
  for (int i = 0; i < count; ++i) {
    const int shifted = (i + 2) % count;
    passes[i % edge_passes][i / edge_passes] =
        cv::Point2f(shifted + 0.5F, (i * 19 + 2) % count + 0.5F) / count;
  }
  for (Packet<cv::Point2f>& pass : passes) {
    std::ranges::sort(pass, {}, [](const cv::Point2f& point) { return std::tuple(point.x > 0.5F, point.y); });
  }
  return passes;
}

/// What a triangle's picture says about how to shade it.
struct Facet {
  float texture_level = 0;
  bool faces_away = false;
};

class Painter {
 public:
  Painter(const Mesh& mesh, const Tracer& tracer, const Camera& camera, const Lighting& lighting)
      : mesh_(mesh),
        tracer_(tracer),
        camera_(camera),
        lighting_(lighting),
        halfway_(cv::normalize(lighting.to_sun - camera.forward)),
        reached_(camera.size, 0) {
    std::vector<cv::Point2f> points;
    points.reserve(mesh.vertices.size());
    for (const Vertex& vertex : mesh.vertices) points.push_back(camera.project(vertex.position));
    facets_.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
      const auto& [a, b, c] = triangle.corners;
      survey(triangle, points[a], points[b], points[c]);
    }
  }

  [[nodiscard]] ObjectView paint() const {
    ObjectView view{window_, Layer(window_.size()), cv::Mat::zeros(camera_.size, CV_8UC1)};
    for_each_row(window_.height, [&](int row) {
      const int y = window_.y + row;
      for (int x = window_.x; x < window_.br().x; ++x) {
        if (reached_(y, x) != 0)
          view.mask.at<uchar>(y, x) = paint_pixel(x, y, view.layer.row(row)[x - window_.x]);
      }
    });
    return view;
  }

 private:
  void survey(const Triangle& triangle, const cv::Point2f& a, const cv::Point2f& b, const cv::Point2f& c) {
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
    const cv::Rect box =
        cv::Rect(cv::Point(cvFloor(left), cvFloor(top)), cv::Point(cvCeil(right), cvCeil(bottom))) &
        cv::Rect({}, camera_.size);
    for (int y = box.y; y < box.br().y; ++y) std::fill_n(reached_[y] + box.x, box.width, 1);
    window_ |= box;

    const double area = (b - a).cross(c - a);
    Facet& facet = facets_.emplace_back(Facet{.faces_away = area > 0});
    if (!triangle.texture) return;
    const auto uv = [&](int corner) { return cv::Point2f(mesh_.vertices[triangle.corners[corner]].uv); };
    const double texels =
        (uv(1) - uv(0)).cross(uv(2) - uv(0)) * mesh_.textures[*triangle.texture].size().area();
    // Less one, as each quarter of a pixel is shaded by itself.
    facet.texture_level = std::log2(static_cast<float>(std::abs(texels / area))) / 2 - 1;
  }

  [[nodiscard]] Hits trace(int x, int y, int pass) const {
    const cv::Vec3f corner = camera_.ray(x, y);
    const float step = 1 / camera_.focal_length;
    Packet<cv::Vec3f> rays;
    for (int lane = 0; lane < packet_size; ++lane) {
      const cv::Point2f offset = points_[pass][lane] * step;
      rays[lane] = corner + camera_.right * offset.x + camera_.down * offset.y;
    }
    return tracer_.first_hits(camera_.position, rays);
  }

  [[nodiscard]] Patch shade(std::uint32_t index, const cv::Vec2f& shares) const {
    const Triangle& triangle = mesh_.triangles[index];
    const auto mix = [&](auto field) {
      const auto at = [&](int corner) { return mesh_.vertices[triangle.corners[corner]].*field; };
      return at(0) * (1 - shares[0] - shares[1]) + at(1) * shares[0] + at(2) * shares[1];
    };
    cv::Vec3f color = mix(&Vertex::color);
    if (triangle.texture) {
      color =
          color.mul(mesh_.textures[*triangle.texture].sample(mix(&Vertex::uv), facets_[index].texture_level));
    }
    cv::Vec3f normal = mix(&Vertex::normal);
    normal *= (facets_[index].faces_away ? -1.0F : 1.0F) / std::sqrt(normal.dot(normal) + 1e-20F);
    float highlight = std::max(normal.dot(halfway_) - 0.7F, 0.0F) / 0.3F;
    for (int squaring = 0; squaring < 3; ++squaring) highlight *= highlight;
    return {lighting_.sunlight(normal).mul(color + cv::Vec3f::all(lighting_.gloss * highlight)),
            lighting_.skylight(normal).mul(color), mix(&Vertex::position), normal};
  }

  /// Returns the pixel's coverage.
  uchar paint_pixel(int x, int y, Patch& patch) const {
    const Hits hits = trace(x, y, 0);
    std::size_t covered = hits.found.count();
    if (covered == 0) return 0;

    // Rays that meet one triangle in one quarter of the pixel are shaded once, at their middle.
    Lanes waiting = hits.found;
    int largest = 0;
    for (int lane = 0; lane < packet_size; ++lane) {
      if (!waiting[lane]) continue;
      cv::Vec2f shares;
      int count = 0;
      for (int other = lane; other / rays_per_quarter == lane / rays_per_quarter; ++other) {
        if (!waiting[other] || hits.triangle[other] != hits.triangle[lane]) continue;
        waiting[other] = false;
        shares += hits.shares[other];
        ++count;
      }
      const Patch part = shade(hits.triangle[lane], shares / count);
      const float weight = static_cast<float>(count) / static_cast<float>(covered);
      patch.from_sun += part.from_sun * weight;
      patch.from_sky += part.from_sky * weight;
      if (count <= largest) continue;
      largest = count;
      patch.position = part.position;
      patch.normal = part.normal;
    }

    if (hits.found.all()) return 255;
    for (int pass = 1; pass < edge_passes; ++pass) covered += trace(x, y, pass).found.count();
    return cv::saturate_cast<uchar>(255.0 * static_cast<double>(covered) / (edge_passes * packet_size));
  }

  const Mesh& mesh_;
  const Tracer& tracer_;
  const Camera& camera_;
  const Lighting& lighting_;
  cv::Vec3f halfway_;
  std::array<Packet<cv::Point2f>, edge_passes> points_ = sample_points();
  /// Non-zero in the box of any triangle's picture. No ray is spent elsewhere.
  cv::Mat_<uchar> reached_;
  cv::Rect window_;
  std::vector<Facet> facets_;
};

}  // namespace

ObjectView view_object(const Mesh& mesh, const Tracer& tracer, const Camera& camera,
                       const Lighting& lighting) {
  return Painter(mesh, tracer, camera, lighting).paint();
}

cv::Mat paste(const ObjectView& view, const Shadows& shadows, const cv::Mat& ground) {
  cv::Mat image = ground.clone();
  if (view.window.empty()) return image;
  const cv::Mat object = with_channels(develop(view.layer, shadows), ground.channels());
  blend(object, ground(view.window), view.mask(view.window)).copyTo(image(view.window));
  return image;
}

}  // namespace stimforge
