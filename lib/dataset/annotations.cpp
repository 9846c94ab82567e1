#include "stimforge/dataset/annotations.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/dataset/labels/label_maps.hpp"
#include "stimforge/dataset/labels/yolo.hpp"
#include "stimforge/dataset/listing.hpp"

namespace stimforge {
namespace {

Dataset read_folder(const Path& folder, const Path& images) {
  if (const auto classes = find_voc_classes(folder)) return read_label_maps(*classes, images);
  const std::vector<std::string> files = list_files(folder, {".txt", ".json", ".png"});
  if (has_yolo_labels(folder, files)) return read_yolo(folder, {}, images);
  const auto first = [&](std::string_view ending) {
    return std::ranges::find_if(files, [&](const std::string& file) { return has_ending(file, {ending}); });
  };
  const auto json = first(".json");
  if (json != files.end() && is_sa1b_file(folder / *json)) return read_sa1b_folder(folder, images);
  if (first(".png") != files.end()) return read_label_maps(folder, images);
  fail("{}: this folder holds no YOLO labels, label PNGs or SA-1B files{}", folder.string(),
       json == files.end() ? "" : fmt::format("; if {} is a COCO file, give that instead", *json));
}

}  // namespace

Dataset read_annotations(const Path& annotations, const Path& images) {
  if (std::filesystem::is_directory(annotations)) return read_folder(annotations, images);
  if (has_ending(annotations.string(), {".yaml", ".yml"}))
    return read_yolo(annotations.has_parent_path() ? annotations.parent_path() : ".", annotations, images);
  if (has_ending(annotations.string(), {".txt", ".png"}))
    fail("{}: give the folder of the labels, not one file", annotations.string());
  return read_coco(annotations, images);
}

}  // namespace stimforge
