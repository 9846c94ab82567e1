#include <algorithm>

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/core/version.hpp"
#include "stimforge/dataset/coco/run_lengths.hpp"
#include "stimforge/exports/formats.hpp"
#include "stimforge/imageset/manifest.hpp"

namespace stimforge {
namespace {

using Json = nlohmann::json;

/// A column's distinct values, which COCO lists once and refers to by an id that counts from 1.
class Names {
 public:
  Names(const Imageset& set, std::string_view column) {
    for (std::size_t row = 0; row < set.size(); ++row)
      ids_.try_emplace(set.cell(row, column), ids_.size() + 1);
  }
  [[nodiscard]] std::size_t id_of(const std::string& name) const { return ids_.at(name); }
  /// `empty_key` is the field that the format requires and a set has nothing for.
  [[nodiscard]] std::string records(const char* empty_key) const {
    Json list = Json::array();
    for (const auto& [name, id] : ids_) list[id - 1] = {{"id", id}, {"name", name}, {empty_key, ""}};
    return list.dump(-1, ' ', true);
  }

 private:
  std::map<std::string, std::size_t> ids_;
};

Json box_of(const cv::Rect& box) { return {box.x, box.y, box.width, box.height}; }

}  // namespace

void write_coco(const ExportJob& job) {
  const Imageset& set = job.set;
  const Names categories(set, "category");
  const Names licenses(set, "license");
  // All in ASCII, since pycocotools reads in the machine's own encoding.
  std::vector<std::string> images(set.size());
  std::vector<std::string> annotations(set.size());
  for_each_index(set.size(), [&](std::size_t row) {
    const Scene scene = set.load(row);
    const std::string name = set.image_path(row).filename();
    write_file(job.folder / "images" / name, read_file(set.image_path(row)));
    const std::size_t category = categories.id_of(set.cell(row, "category"));
    Json image = {{"id", row + 1},
                  {"file_name", name},
                  {"width", scene.image.cols},
                  {"height", scene.image.rows},
                  {"license", licenses.id_of(set.cell(row, "license"))},
                  {"category_id", category}};
    for (const char* column :
         {"stimulus_id", "source_id", "condition", "source_url", "donor_license", "donor_url", "mesh_credit"})
      image[column] = set.cell(row, column);
    images[row] = image.dump(-1, ' ', true);

    const RunMask mask = scene.mask.empty() ? RunMask() : RunMask::from_pixels(scene.mask);
    if (mask.empty()) return;
    const Json outline = {{"size", {scene.mask.rows, scene.mask.cols}},
                          {"counts", pack_run_lengths(to_run_lengths(mask, scene.mask.size()))}};
    annotations[row] = Json{{"id", row + 1},
                            {"image_id", row + 1},
                            {"category_id", category},
                            {"segmentation", outline},
                            {"area", mask.area()},
                            {"bbox", box_of(mask.box())},
                            {"iscrowd", 0},
                            {"instance_bbox", box_of(scene.box)}}
                           .dump();
  });
  if (const std::size_t count = std::erase(annotations, ""))
    job.progress.note(fmt::format("{} of the images have no mask, and so no annotation.", count));

  const Json info = {{"description", "An imageset made by stimforge"}, {"version", version()}};
  AtomicFile file(job.folder / "instances.json");
  file.write(fmt::format("{{\"info\":{},\n\"licenses\":{},\n\"categories\":{},\n\"images\":[\n", info.dump(),
                         licenses.records("url"), categories.records("supercategory")));
  file.write(join(std::exchange(images, {}), ",\n"));
  file.write("],\n\"annotations\":[\n");
  file.write(join(annotations, ",\n"));
  file.write("]}\n");
  file.commit();
}

}  // namespace stimforge
