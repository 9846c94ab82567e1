#include "stimforge/dataset/annotations.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/wording.hpp"
#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/dataset/file_kind.hpp"
#include "stimforge/dataset/labels/label_maps.hpp"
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
    if (kind == FileKind::coco) coco_files.push_back(folder / file);
    if (hint.empty() && !advice_on(kind).empty())
      hint = fmt::format("\n{} {}", (folder / file).string(), advice_on(kind));
  }
  return coco_files.empty() ? hint : "\nFor COCO annotations, give the file itself: " + first_few(coco_files);
}

Dataset read_folder(const Path& folder, const Path& images) {
  if (const auto classes = find_voc_classes(folder)) return read_label_maps(*classes, images);
  const std::vector<std::string> files = list_files(folder, {".txt", ".json", ".png"});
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
    return read_label_maps(folder, images);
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
  try {
    return read_coco(annotations, images);
  } catch (const Error&) {
    const std::string advice = advice_on(kind_of_file(annotations));
    if (advice.empty()) throw;
    fail("{} {}", annotations.string(), advice);
  }
}

}  // namespace stimforge
