// Draws stand-ins for photos, so that the example needs no download: one of five shapes on a cloudy ground,
// and some empty scenes as donors, with COCO annotations.

#include <numbers>

#include <fmt/ranges.h>
#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/random.hpp"
#include "stimforge/io/image.hpp"

namespace {

using namespace stimforge;

constexpr int side = 192;
constexpr int photos_per_shape = 8;

struct Shape {
  std::string name;
  /// Within the unit circle.
  std::vector<cv::Point2d> corners;
};

const std::vector<Shape> shapes = {
    {"arrow", {{-0.9, -0.25}, {0.2, -0.25}, {0.2, -0.7}, {1, 0}, {0.2, 0.7}, {0.2, 0.25}, {-0.9, 0.25}}},
    {"cross",
     {{-0.3, -0.9},
      {0.3, -0.9},
      {0.3, -0.3},
      {0.9, -0.3},
      {0.9, 0.3},
      {0.3, 0.3},
      {0.3, 0.9},
      {-0.3, 0.9},
      {-0.3, 0.3},
      {-0.9, 0.3},
      {-0.9, -0.3},
      {-0.3, -0.3}}},
    {"moon",
     {{0.4, -0.9},
      {-0.4, -0.8},
      {-0.9, -0.3},
      {-0.9, 0.3},
      {-0.4, 0.8},
      {0.4, 0.9},
      {-0.1, 0.5},
      {-0.3, 0},
      {-0.1, -0.5}}},
    {"star",
     {{0, -1},
      {0.24, -0.32},
      {0.95, -0.3},
      {0.38, 0.12},
      {0.6, 0.8},
      {0, 0.4},
      {-0.6, 0.8},
      {-0.38, 0.12},
      {-0.95, -0.3},
      {-0.24, -0.32}}},
    {"tree", {{0, -1}, {0.7, 0.45}, {0.15, 0.45}, {0.15, 0.95}, {-0.15, 0.95}, {-0.15, 0.45}, {-0.7, 0.45}}}};

cv::Mat clouds(cv::Size grain, double level, Random& random) {
  cv::Mat1f coarse(grain);
  for (float& value : coarse) value = static_cast<float>(level + 22 * random.normal());
  cv::Mat smooth;
  cv::resize(coarse, smooth, {side, side}, 0, 0, cv::INTER_CUBIC);
  return smooth;
}

/// Returns the outline as COCO lists it.
std::vector<int> paint(const Shape& shape, cv::Mat& photo, Random& random) {
  const double radius = random.uniform(0.14, 0.3) * side;
  const double turn = random.uniform(-0.1, 0.1) * std::numbers::pi;
  const cv::Point2d centre{random.uniform(0.38, 0.62) * side, random.uniform(0.38, 0.62) * side};
  std::vector<cv::Point> outline;
  std::vector<int> listed;
  for (const cv::Point2d& corner : shape.corners) {
    const cv::Point2d turned(corner.x * std::cos(turn) - corner.y * std::sin(turn),
                             corner.x * std::sin(turn) + corner.y * std::cos(turn));
    const cv::Point placed = outline.emplace_back(centre + radius * turned);
    listed.insert(listed.end(), {placed.x, placed.y});
  }
  cv::Mat mask = cv::Mat::zeros(photo.size(), CV_8UC1);
  cv::fillPoly(mask, std::vector{outline}, 255);
  clouds({48, 48}, random.uniform(160, 230), random).copyTo(photo, mask);
  return listed;
}

void draw(const Path& folder) {
  const int objects = static_cast<int>(shapes.size()) * photos_per_shape;
  std::vector<std::string> categories;
  std::vector<std::string> images;
  std::vector<std::string> annotations;
  for (int id = 0; id < 2 * objects; ++id) {
    Random random = Random(0).stream(id);
    // Each shape has its usual kind of scene, which is what makes context informative.
    const int kind = id % static_cast<int>(shapes.size());
    cv::Mat photo = clouds({4 + 5 * kind, 24 - 5 * kind}, random.uniform(80, 130), random);
    if (id == kind)
      categories.push_back(fmt::format(R"({{"id": {}, "name": "{}"}})", kind, shapes[kind].name));
    if (id < objects) {
      annotations.push_back(
          fmt::format(R"({{"id": {0}, "image_id": {0}, "category_id": {1}, "segmentation": [[{2}]]}})", id,
                      kind, fmt::join(paint(shapes[kind], photo, random), ", ")));
    }
    images.push_back(
        fmt::format(R"({{"id": {0}, "file_name": "{0}.png", "width": {1}, "height": {1}}})", id, side));
    write_file(folder / fmt::format("{}.png", id), encode_png(to_bytes(photo)));
  }
  write_file(
      folder / "instances.json",
      fmt::format(R"({{"categories": [{}], "images": [{}], "annotations": [{}]}})",
                  fmt::join(categories, ",\n"), fmt::join(images, ",\n"), fmt::join(annotations, ",\n")));
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: example_draw_photos FOLDER");
  draw(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
