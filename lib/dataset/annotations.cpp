#include "stimforge/dataset/annotations.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/wording.hpp"
#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/dataset/file_kind.hpp"
#include "stimforge/dataset/labels/label_maps.hpp"
#include "stimforge/dataset/labels/published_layouts.hpp"
#include "stimforge/dataset/labels/yolo.hpp"
#include "stimforge/dataset/listing.hpp"

namespace stimforge {
namespace {

/// What to do with a kind of file that is not read. Empty for the others.
std::string advice_on(FileKind kind) {
  switch (kind) {
    case FileKind::archive:
      return "is compressed or an archive; unpack it first";
    case FileKind::labelme:
      return "is in labelme's own format; export it as COCO, with labelme2coco";
    case FileKind::label_studio:
      return "is in Label Studio's own format; export the project as COCO";
    case FileKind::cvat_xml:
      return "is in CVAT's XML format; export the task as COCO";
    case FileKind::other_xml:
      return "is XML, which is not read; export the annotations as COCO";
    default:
      return {};
  }
}

/// What may have been meant by a folder that cannot be read, to end a message with.
std::string hint_for(const Path& folder) {
  constexpr std::size_t most_examined = 20;
  std::vector<std::string> files = list_files(folder, {".json", ".xml", ".zip", ".gz", ".tgz", ".tar"});
  std::ranges::stable_sort(files, {}, [](const std::string& file) { return std::ranges::count(file, '/'); });
  files.resize(std::min(files.size(), most_examined));
  std::vector<std::string> coco_files;
  std::string hint;
  for (const std::string& file : files) {
    const FileKind kind = kind_of_file(folder / file);
    if (kind == FileKind::coco) coco_files.push_back((folder / file).string());
    if (hint.empty() && !advice_on(kind).empty())
      hint = fmt::format("\n{} {}", (folder / file).string(), advice_on(kind));
  }
  return coco_files.empty() ? hint : "\nFor COCO annotations, give the file itself: " + first_few(coco_files);
}

/// Where there are photos but none matches, the fault may as well lie in the labels' names.
void check_names_match(const Dataset& dataset) {
  const auto is_found = [&](const Photo& photo) { return dataset.is_available(photo); };
  if (dataset.folder.empty() || std::ranges::any_of(dataset.photos, is_found)) return;
  std::vector<std::string> photos = list_files(dataset.folder, image_endings);
  std::erase_if(
      photos, [top = full_folder(dataset.folder), labels = full_folder(dataset.name)](
                  const std::string& file) { return stays_inside((top / file).lexically_relative(labels)); });
  if (photos.empty()) return;
  fail(
      "{}: none of its photos is in {}; {}, for one, is missing. A label image must have its photo's name, "
      "as "
      "{}.png would for {}. Rename the labels, or give --images the folder that holds their photos",
      dataset.name, dataset.folder.string(), dataset.photos.front().file_name,
      Path(photos.front()).stem().string(), photos.front());
}

Dataset read_folder(const Path& folder, const Path& images) {
  if (const auto classes = find_voc_classes(folder)) return read_label_maps(*classes, images);
  const std::vector<std::string> files = list_files(folder, {".txt", ".json", ".png"});
  for (const auto read : {read_cityscapes, read_ade20k, read_sam_masks, read_open_images}) {
    if (std::optional<Dataset> dataset = read(folder, files, images)) return *std::move(dataset);
  }
  if (has_yolo_labels(folder, files)) return read_yolo(folder, {}, images);
  const auto first = [&](std::string_view ending) {
    return std::ranges::find_if(files, [&](const std::string& file) { return has_ending(file, {ending}); });
  };
  const auto json = first(".json");
  if (json != files.end() && kind_of_file(folder / *json) == FileKind::sa1b)
    return read_sa1b_folder(folder, images);
  if (first(".png") == files.end())
    fail("{}: this folder holds no YOLO labels, label PNGs or SA-1B files{}", folder.string(),
         hint_for(folder));
  try {
    Dataset dataset = read_label_maps(folder, images);
    check_names_match(dataset);
    return dataset;
  } catch (const Error& error) {
    // The PNG files may be the photos.
    fail("{}{}", error.what(), hint_for(folder));
  }
}

}  // namespace

Dataset read_annotations(const Path& annotations, const Path& images) {
  if (std::filesystem::is_directory(annotations)) return read_folder(annotations, images);
  if (has_ending(annotations.string(), {".yaml", ".yml"}))
    return read_yolo(annotations.has_parent_path() ? annotations.parent_path() : ".", annotations, images);
  if (has_ending(annotations.string(), {".txt", ".png"}))
    fail("{}: give the folder of the labels, not one file", annotations.string());
  if (has_ending(annotations.string(), {".csv"}))
    fail("{}: a table holds no masks. For Open Images or SAM, give the folder of the PNG files",
         annotations.string());
  try {
    return read_coco(annotations, images);
  } catch (const Error&) {
    const std::string advice = advice_on(kind_of_file(annotations));
    if (advice.empty()) throw;
    fail("{} {}", annotations.string(), advice);
  }
}

}  // namespace stimforge
