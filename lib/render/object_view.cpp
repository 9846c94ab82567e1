#include "stimforge/render/object_view.hpp"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/parallel.hpp"
#include "stimforge/core/pixels.hpp"

namespace stimforge {
namespace {

/// Pixels near the outline get up to this many packets of rays. Those well inside share one.
constexpr int edge_passes = 4;

using RayPoints = Packet<cv::Point2f>;

/// Where rays cross a pixel: a lattice with no two in one row or column, of which each pass is also one.
std::array<RayPoints, edge_passes> edge_points() {
  constexpr int count = edge_passes * packet_size;
  std::array<RayPoints, edge_passes> passes;
  for (int i = 0; i < count; ++i) {
    passes[i % edge_passes][i / edge_passes] =
        cv::Point2f((i + 2) % count + 0.5F, (i * 19 + 2) % count + 0.5F) / count;
  }
  return passes;
}

/// The place of a packet's pixel in its block, which is two rows high.
cv::Point block_pixel(int index) { return {index / 2, index % 2}; }

/// The corners of a turned square in each pixel of a block, or two opposite ones.
RayPoints block_points(int rays_inside) {
  const std::array<cv::Point2f, 4> square = {{{3, 1}, {5, 7}, {7, 3}, {1, 5}}};
  RayPoints points;
  for (int lane = 0; lane < packet_size; ++lane) {
    points[lane] = cv::Point2f(block_pixel(lane / rays_inside)) + square[lane % rays_inside] / 8;
  }
  return points;
}

/// What a triangle's picture says about how to shade it.
struct Facet {
  float texture_level = 0;
  bool faces_away = false;
};

class Painter {
 public:
  Painter(const Mesh& mesh, const Tracer& tracer, const Camera& camera, const Lighting& lighting,
          int rays_inside)
      : mesh_(mesh),
        tracer_(tracer),
        camera_(camera),
        lighting_(lighting),
        rays_inside_(rays_inside),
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
    ObjectView view{window_, Layer(window_.size(), lighting_.knee), cv::Mat::zeros(camera_.size, CV_8UC1)};
    if (window_.empty()) return view;
    cv::Mat_<uchar> mask = view.mask(window_);
    const cv::Mat_<uchar> reached = reached_(window_);
    for_each_index((mask.rows + 1) / 2, [&](int row) {
      for (int x = 0; x < mask.cols; x += packet_size / rays_inside_ / 2)
        paint_block({x, 2 * row}, reached, mask, view.layer);
    });

    cv::Mat_<uchar> well_inside;
    cv::erode(mask, well_inside, {}, {-1, -1}, 1, cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, 0);
    for_each_index(mask.rows, [&](int y) {
      for (int x = 0; x < mask.cols; ++x) {
        if (reached(y, x) != 0 && well_inside(y, x) == 0)
          mask(y, x) = paint_edge({x, y}, view.layer.row(y)[x]);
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
    // Less one, as each pixel is shaded at several places.
    facet.texture_level = std::log2(static_cast<float>(std::abs(texels / area))) / 2 - 1;
  }

  /// `pixel` is in the window.
  [[nodiscard]] Hits trace(cv::Point pixel, const RayPoints& points) const {
    const cv::Vec3f corner = camera_.ray(window_.x + pixel.x, window_.y + pixel.y);
    const cv::Vec3f right = camera_.right / camera_.focal_length;
    const cv::Vec3f down = camera_.down / camera_.focal_length;
    Packet<cv::Vec3f> rays;
    for (int lane = 0; lane < packet_size; ++lane)
      rays[lane] = corner + right * points[lane].x + down * points[lane].y;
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

  /// The mean light from the hits among `count` lanes, with the surface of the first.
  [[nodiscard]] Patch shade_lanes(const Hits& hits, int first, int count) const {
    Patch patch;
    float found = 0;
    for (int lane = first + count - 1; lane >= first; --lane) {
      if (!hits.found[lane]) continue;
      const Patch part = shade(hits.triangle[lane], hits.shares[lane]);
      patch = {patch.from_sun + part.from_sun, patch.from_sky + part.from_sky, part.position, part.normal};
      ++found;
    }
    return {patch.from_sun / found, patch.from_sky / found, patch.position, patch.normal};
  }

  /// Paints those pixels of a block whose rays all hit.
  void paint_block(cv::Point corner, const cv::Mat_<uchar>& reached, cv::Mat_<uchar>& mask,
                   Layer& layer) const {
    if (reached(corner) == 0) return;
    const Hits hits = trace(corner, block_points_);
    for (int i = 0; i < packet_size / rays_inside_; ++i) {
      const cv::Point pixel = corner + block_pixel(i);
      const RaySet own = RaySet((1U << rays_inside_) - 1) << (i * rays_inside_);
      if ((hits.found & own) != own || pixel.x >= mask.cols || pixel.y >= mask.rows) continue;
      mask(pixel) = 255;
      layer.row(pixel.y)[pixel.x] = shade_lanes(hits, i * rays_inside_, rays_inside_);
    }
  }

  /// Returns the pixel's coverage.
  uchar paint_edge(cv::Point pixel, Patch& patch) const {
    std::size_t covered = 0;
    std::size_t rays = 0;
    for (const int pass : {0, 2, 1, 3}) {
      const Hits hits = trace(pixel, edge_points_[pass]);
      if (covered == 0 && hits.found.any() && !(hits.found.all() && patch.is_surface()))
        patch = shade_lanes(hits, 0, packet_size);
      covered += hits.found.count();
      rays += packet_size;
      // One pass can miss an edge that cuts a corner; two that interleave leave it too little room to matter.
      if (rays > packet_size && covered % rays == 0) break;
    }
    return cv::saturate_cast<uchar>(255.0 * static_cast<double>(covered) / static_cast<double>(rays));
  }

  const Mesh& mesh_;
  const Tracer& tracer_;
  const Camera& camera_;
  const Lighting& lighting_;
  int rays_inside_;
  cv::Vec3f halfway_;
  std::array<RayPoints, edge_passes> edge_points_ = edge_points();
  RayPoints block_points_ = block_points(rays_inside_);
  /// Non-zero in the box of any triangle's picture. No ray is spent elsewhere.
  cv::Mat_<uchar> reached_;
  cv::Rect window_;
  std::vector<Facet> facets_;
};

}  // namespace

ObjectView view_object(const Mesh& mesh, const Tracer& tracer, const Camera& camera, const Lighting& lighting,
                       InnerRays inner_rays) {
  return Painter(mesh, tracer, camera, lighting, static_cast<int>(inner_rays)).paint();
}

cv::Mat paste(const ObjectView& view, const Shadows& shadows, const cv::Mat& ground) {
  cv::Mat image = ground.clone();
  if (view.window.empty()) return image;
  const cv::Mat object = with_channels(develop(view.layer, shadows), ground.channels());
  blend(object, ground(view.window), view.mask(view.window)).copyTo(image(view.window));
  return image;
}

}  // namespace stimforge
