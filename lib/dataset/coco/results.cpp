// A results list names neither its photos nor its categories.
#include <map>

#include "stimforge/core/text.hpp"
#include "stimforge/dataset/coco/records.hpp"
#include "stimforge/dataset/coco/segmentation.hpp"
#include "stimforge/dataset/listing.hpp"
#include "stimforge/io/image.hpp"

namespace stimforge::coco {
namespace {

using Files = std::multimap<std::string, std::string>;

/// Under its name, and under the number in 000000000074.jpg or COCO_val2014_000000000074.jpg.
Files photos_by_id(const Path& images) {
  Files files;
  if (!std::filesystem::is_directory(images)) return files;
  for (const std::string& file : list_files(images, image_endings)) {
    const std::string stem = Path(file).stem().string();
    files.emplace(stem, file);
    const auto number = parse_integer(stem.starts_with("COCO_") ? stem.substr(stem.rfind('_') + 1) : stem);
    if (number && std::to_string(*number) != stem) files.emplace(std::to_string(*number), file);
  }
  return files;
}

Photo find_photo(const std::string& id, const Files& files) {
  const auto [first, last] = files.equal_range(id);
  if (files.count(id) > 1) fail("image {} could be {} or {}", id, first->second, std::next(first)->second);
  Photo photo;
  photo.id = id;
  photo.file_name = first == last ? id + ".*" : first->second;
  return photo;
}

/// RLE states its size. Polygons leave it to the photo, and give nothing.
std::optional<cv::Size> size_in_outlines(const Photo& photo, const InputFile& bytes, const Dataset& dataset) {
  for (const std::uint32_t index : photo.instances) {
    if (dataset.instances[index].outline_length == 0) continue;
    const std::optional<cv::Size> size = stated_size(read_segmentation(bytes, dataset.instances[index]));
    if (!size || !size->empty()) return size;
  }
  return cv::Size();
}

/// A photo that cannot be read fails only its own outlines.
void find_sizes(const InputFile& bytes, Dataset& dataset) {
  std::vector<std::string> problems(dataset.photos.size());
  for_each_index(dataset.photos.size(), [&](std::size_t i) {
    Photo& photo = dataset.photos[i];
    const std::optional<cv::Size> size = size_in_outlines(photo, bytes, dataset);
    if (!size && dataset.folder.empty()) fail("its polygons need the sizes of their photos: give --images");
    try {
      photo.size = size ? *size : read_image_size(dataset.path_of(photo));
    } catch (const Error& error) {
      problems[i] = error.what();
    }
  });
  dataset.read_outline = [problems, read = dataset.read_outline](const Instance& instance,
                                                                 const Photo& photo) {
    if (!problems[instance.photo].empty()) throw Error(problems[instance.photo]);
    return read(instance, photo);
  };
}

}  // namespace

void index_results(JsonFile& file, const InputFile& bytes, Dataset& dataset) {
  const Files files = photos_by_id(dataset.folder);
  std::unordered_map<std::string, std::uint32_t> photos;
  for (auto& [instance, photo_id, category_id] : file.read_list<Annotation>("", read_annotation)) {
    // As pycocotools numbers them.
    instance.id = std::to_string(dataset.instances.size() + 1);
    if (photo_id.empty() || category_id.empty())
      fail("this is not a COCO results list: entry {} lacks image_id or category_id", instance.id);
    const auto [photo, is_new] = photos.emplace(photo_id, photos.size());
    if (is_new) dataset.photos.push_back(find_photo(photo_id, files));
    instance.photo = photo->second;
    instance.category = dataset.add_category(category_id);
    dataset.add(std::move(instance));
  }
  find_sizes(bytes, dataset);
}

}  // namespace stimforge::coco
