#include "stimforge/core/text.hpp"
#include "stimforge/dataset/coco/records.hpp"
#include "stimforge/dataset/labels/label_runs.hpp"
#include "stimforge/io/label_image.hpp"

namespace stimforge::coco {
namespace {

/// The segments of one photo, and the PNG file whose colours are their ids.
struct Segments {
  std::string file_name;
  std::vector<Instance> instances;
};

Segments read_segments(json::object record, const Records& records, const Catalogue& catalogue) {
  Segments segments;
  std::string photo_id;
  std::vector<Annotation> annotations;
  for (json::field field : record) {
    const json::raw_json_string key = field.key();
    if (key == "file_name") segments.file_name = text_of(field.value());
    if (key == "image_id") photo_id = text_of(field.value());
    if (key != "segments_info") continue;
    for (json::object segment : field.value()) annotations.push_back(read_annotation(segment, records));
  }
  for (Annotation& annotation : annotations) {
    annotation.photo_id = photo_id;
    Instance& instance = segments.instances.emplace_back(catalogue.resolve(std::move(annotation)));
    const std::int64_t color = parse_integer(instance.id).value_or(-1);
    if (color < 0 || color > pack_color(255, 255, 255))
      fail("the segment id '{}' cannot be a colour", instance.id);
    instance.outline_offset = color;
    instance.outline_length = 1;
  }
  return segments;
}

LabelRuns read_segment_image(const Path& path, cv::Size size) {
  LabelImage image = read_label_image(path);
  return with_context(path.string(), [&] {
    if (image.values.size() != size) {
      fail("it is {}x{} but its photo is {}x{}", image.values.cols, image.values.rows, size.width,
           size.height);
    }
    LabelRuns runs = split_labels(image.values);
    if (image.palette.empty()) return runs;
    LabelRuns by_color;
    for (std::size_t i = 0; i < image.palette.size(); ++i) {
      RunMask& mask = by_color[image.palette[i]];
      mask.runs.insert(mask.runs.end(), runs[i].runs.begin(), runs[i].runs.end());
      mask = RunMask::union_of(std::move(mask.runs));
    }
    return by_color;
  });
}

}  // namespace

void index_panoptic(JsonFile& file, Dataset& dataset) {
  const Path folder = Path(dataset.name).replace_extension();
  if (!std::filesystem::is_directory(folder))
    fail("its PNG files must be in {}, which is missing", folder.string());
  const Catalogue catalogue(file, dataset);
  std::vector<std::string> file_names(dataset.photos.size());
  for (Segments& segments :
       file.read_list<Segments>("annotations", [&](json::object record, const Records& records) {
         return read_segments(record, records, catalogue);
       })) {
    if (segments.instances.empty()) continue;
    const std::uint32_t photo = segments.instances.front().photo;
    if (!dataset.photos[photo].instances.empty())
      fail("image {} is annotated twice", dataset.photos[photo].id);
    file_names[photo] = with_forward_slashes(segments.file_name);
    for (Instance& instance : segments.instances) dataset.add(std::move(instance));
  }
  const auto read = outlines_by_photo([folder, file_names](std::uint32_t index, const Photo& photo) {
    return read_segment_image(path_within(folder, file_names[index]), photo.size);
  });
  dataset.read_outline = [read, folder](const Instance& instance, const Photo& photo) {
    RunMask outline = read(instance, photo);
    if (outline.empty())
      fail("{}: segment {} is not in the PNG file of image {}", folder.string(), instance.id, photo.id);
    return outline;
  };
}

}  // namespace stimforge::coco
