#include <map>

#include <opencv2/core.hpp>

#include "geometry.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/table.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

/// Generates the five styles of the real objects, and checks each placement's geometry.
void check_placements(Words arguments, std::size_t expected) {
  const Scratch folder;
  arguments.insert(arguments.begin(),
                   {"generate", "styles", "--out", folder / "set", "--annotations",
                    shared_path("coco/instances.json"), "--images", shared_path("coco/images"),
                    "--conditions", "hvm,silhouette,convex_hull,outline,skeleton"});
  const Outcome outcome = run_stimforge(arguments);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const Table manifest = Table::read(folder / "set/manifest.csv");
  const auto cell = [&](std::size_t row, const char* column) {
    return std::string(manifest.cell(row, manifest.column(column)));
  };
  std::map<std::string, std::map<std::string, std::size_t>> placements;
  for (std::size_t row = 0; row < manifest.rows(); ++row)
    placements[cell(row, "background_id")][cell(row, "condition")] = row;
  REQUIRE(placements.size() == expected);

  for (const auto& placement : placements) {
    const auto& rows = placement.second;
    REQUIRE(rows.size() == 5);
    INFO(cell(rows.at("hvm"), "source_id"));
    std::map<std::string, cv::Mat> images;
    std::map<std::string, cv::Mat> masks;
    for (const auto& [style, row] : rows) {
      images[style] = read_image(folder / "set" / cell(row, "filename")).pixels;
      masks[style] = read_image(folder / "set" / cell(row, "mask")).pixels;
    }
    CHECK(max_difference(masks["silhouette"], masks["hvm"]) == 0);
    check_hull(masks["convex_hull"], masks["hvm"]);
    check_skeleton(masks["skeleton"], masks["hvm"], std::pow(0.012 * 512, 2));
    for (const auto& [style, image] : images) {
      CHECK(image.channels() == 1);
      CHECK(max_difference(image, images["hvm"], (masks[style] | masks["hvm"]) == 0) == 0);
      CHECK(max_difference(image, images["skeleton"], (masks[style] | masks["skeleton"]) == 0) == 0);
      if (style != "hvm") CHECK(cv::norm(image, cv::NORM_INF, masks[style] == 255) == 0);
    }
  }
}

TEST_CASE("the five styles of all 60 COCO objects share their geometry and their scene") {
  SKIP_WITHOUT_SHARED("coco");
  check_placements({}, 60);
}

TEST_CASE("the five styles of real meshes share their geometry and their scene") {
  SKIP_WITHOUT_SHARED("coco");
  SKIP_WITHOUT_SHARED("meshes");
  check_placements({"--meshes", shared_path("meshes"), "--per-category", "3"}, 30);
}

}  // namespace
}  // namespace stimforge::test
