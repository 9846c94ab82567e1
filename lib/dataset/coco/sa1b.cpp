// Segment Anything's data set has a file for each photo, and its masks have no classes.
#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/dataset/coco/records.hpp"
#include "stimforge/dataset/listing.hpp"

namespace stimforge {

void coco::index_sa1b(JsonFile& file, Dataset& dataset) {
  if (!file.has_record("image")) fail("this is not an SA-1B file: it has no 'image' record");
  dataset.photos = file.read_list<Photo>("image", read_photo);
  if (dataset.photos.front().id.empty()) fail("its image has no image_id");
  dataset.add_category("object");
  for (Annotation& annotation : file.read_list<Annotation>("annotations", read_annotation)) {
    if (annotation.instance.id.empty()) fail("an annotation has no id");
    dataset.add(std::move(annotation.instance));
  }
}

Dataset read_sa1b_folder(const Path& folder, const Path& images) {
  const std::vector<std::string> files = list_files(folder, {".json"});
  std::vector<Dataset> parts(files.size());
  for_each_index(files.size(), [&](std::size_t i) {
    coco::with_json(InputFile(folder / files[i]),
                    [&](coco::JsonFile& file) { coco::index_sa1b(file, parts[i]); });
  });

  Dataset dataset;
  dataset.name = folder.string();
  dataset.folder = images;
  std::unordered_map<std::string, std::string> file_of;
  for (std::uint32_t i = 0; i < files.size(); ++i) {
    Dataset part = std::move(parts[i]);
    Photo& photo = dataset.photos.emplace_back(part.photos.front());
    if (!file_of.emplace(photo.id, files[i]).second)
      fail("{}: {} and {} have the same image_id", dataset.name, file_of[photo.id], files[i]);
    photo.file_name = (Path(files[i]).parent_path() / photo.file_name).generic_string();
    photo.instances.clear();
    dataset.categories = part.categories;
    for (Instance& instance : part.instances) {
      instance.photo = i;
      dataset.add(std::move(instance));
    }
  }
  with_context(dataset.name, [&] { dataset.check_has_masks(); });
  dataset.find_namesakes();
  dataset.read_outline = [folder, files](const Instance& instance, const Photo& photo) {
    return coco::read_outline(InputFile(folder / files[instance.photo]), instance, photo);
  };
  return dataset;
}

}  // namespace stimforge
