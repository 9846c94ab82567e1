#include "stimforge/dataset/coco/reader.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <unordered_map>

#include <simdjson.h>
#include <tbb/enumerable_thread_specific.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/coco/record_batches.hpp"
#include "stimforge/dataset/coco/segmentation.hpp"

namespace stimforge {
namespace {

namespace json = simdjson::ondemand;
using Index = std::unordered_map<std::string, std::uint32_t>;

/// A string's contents, or a number's digits, so that no id passes through a double. Null is empty.
std::string text_of(json::value value) {
  const json::json_type type = value.type();
  if (type == json::json_type::string) return std::string(std::string_view(value));
  if (type == json::json_type::null || type == json::json_type::array || type == json::json_type::object)
    return {};
  std::string_view token = value.raw_json_token();
  token = token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
  return std::string(token.ends_with(".0") ? token.substr(0, token.size() - 2) : token);
}

/// One batch of records in memory.
struct Records {
  json::parser parser;
  std::string text;
  std::uint64_t file_offset = 0;

  [[nodiscard]] std::uint64_t offset_of(std::string_view part) const {
    return file_offset + (part.data() - text.data()) - 1;
  }
};

class CocoFile {
 public:
  explicit CocoFile(const InputFile& file) : file_(file), pieces_(find_record_batches(file)) {
    if (trim(pieces_.skeleton).empty()) fail("the file is empty");
    root_ = skeleton_parser_.parse(pieces_.skeleton);
  }

  [[nodiscard]] bool has_list(std::string_view name) const { return root_[name].is_array(); }

  /// `read` turns each record of the list `name` into an Item.
  template <typename Item, typename Reader>
  std::vector<Item> read_list(std::string_view name, const Reader& read) {
    if (!has_list(name)) fail("this is not a COCO instances file: it has no '{}' list", name);
    std::vector<RecordBatches::Batch> batches;
    for (const simdjson::dom::element entry : root_[name])
      batches.push_back(pieces_.batches.at(entry["batch"].get_uint64()));

    std::vector<std::vector<Item>> parts(batches.size());
    for_each_index(batches.size(), [&](std::size_t i) {
      Records& records = load(batches[i]);
      json::document document = records.parser.iterate(records.text);
      for (json::object record : document) parts[i].push_back(read(record, records));
    });
    std::size_t count = 0;
    for (const auto& part : parts) count += part.size();
    std::vector<Item> items;
    items.reserve(count);
    for (auto& part : parts) std::ranges::move(std::exchange(part, {}), std::back_inserter(items));
    return items;
  }

 private:
  Records& load(const RecordBatches::Batch& batch) {
    Records& records = records_.local();
    const std::size_t length = batch.end - batch.begin;
    records.file_offset = batch.begin;
    records.text.reserve(length + 2 + simdjson::SIMDJSON_PADDING);
    records.text.resize(length + 2);
    records.text.front() = '[';
    records.text.back() = ']';
    file_.read(batch.begin, {&records.text[1], length});
    return records;
  }

  const InputFile& file_;
  RecordBatches pieces_;
  simdjson::dom::parser skeleton_parser_;
  simdjson::dom::element root_;
  tbb::enumerable_thread_specific<Records> records_;
};

struct Named {
  std::string id;
  std::string name;
};

Named read_named(json::object record, const Records& /*records*/) {
  Named named;
  for (json::field field : record) {
    if (field.key() == "id") named.id = text_of(field.value());
    if (field.key() == "name") named.name = text_of(field.value());
  }
  return named;
}

/// 0 for anything but a whole number, so that only the photo it concerns is refused.
int side_of(json::value value) {
  const double side = parse_number(text_of(value)).value_or(0);
  return side == std::floor(side) ? static_cast<int>(std::clamp<double>(side, 0, INT32_MAX)) : 0;
}

Photo read_photo(json::object record, const Records& /*records*/) {
  Photo photo;
  for (json::field field : record) {
    const json::raw_json_string key = field.key();
    if (key == "id") photo.id = text_of(field.value());
    if (key == "file_name") photo.file_name = text_of(field.value());
    if (key == "width") photo.size.width = side_of(field.value());
    if (key == "height") photo.size.height = side_of(field.value());
    if (key == "license") photo.license_id = text_of(field.value());
    if (key == "flickr_url") photo.url = text_of(field.value());
    if (key == "coco_url") photo.download_url = text_of(field.value());
  }
  // Flickr's address comes first: it leads to the photographer, whom the licences say to credit.
  if (photo.url.empty()) photo.url = photo.download_url;
  return photo;
}

std::string_view raw_outline(json::value value) {
  if (value.type() == json::json_type::array) return json::array(value).raw_json();
  if (value.type() == json::json_type::object) return json::object(value).raw_json();
  return {};
}

Instance read_instance(json::object record, const Records& records, const Index& photos,
                       const Index& categories) {
  Instance instance;
  std::string photo;
  std::string category;
  for (json::field field : record) {
    const json::raw_json_string key = field.key();
    if (key == "id") instance.id = text_of(field.value());
    if (key == "image_id") photo = text_of(field.value());
    if (key == "category_id") category = text_of(field.value());
    if (key == "iscrowd") instance.is_crowd = parse_truth(text_of(field.value())).value_or(false);
    if (key == "segmentation") {
      const std::string_view outline = raw_outline(field.value());
      if (outline.find_first_not_of("[] \t\r\n,") == std::string_view::npos) continue;
      instance.outline_offset = records.offset_of(outline);
      instance.outline_length = outline.rfind(outline.front() == '[' ? ']' : '}') + 1;
    }
  }
  if (instance.id.empty()) fail("an annotation of image '{}' has no id", photo);
  const auto look_up = [&](const Index& index, const std::string& id, std::string_view kind) {
    const auto found = index.find(id);
    if (found == index.end())
      fail("annotation {} refers to {} '{}', which is not listed", instance.id, kind, id);
    return found->second;
  };
  instance.photo = look_up(photos, photo, "image");
  instance.category = look_up(categories, category, "category");
  return instance;
}

template <typename Item>
Index index_by_id(const std::vector<Item>& items, std::string_view kind) {
  Index index(items.size());
  for (const Item& item : items) {
    if (item.id.empty()) fail("an entry of '{}' has no id", kind);
    if (!index.emplace(item.id, index.size()).second)
      fail("two entries of '{}' have the id {}", kind, item.id);
  }
  return index;
}

Dataset index_file(const InputFile& file) {
  CocoFile coco(file);
  Dataset dataset;
  dataset.photos = coco.read_list<Photo>("images", read_photo);
  const Index photos = index_by_id(dataset.photos, "images");

  // Some tools list one name under two ids. They are one category.
  const auto categories = coco.read_list<Named>("categories", read_named);
  Index category_index = index_by_id(categories, "categories");
  Index by_name;
  for (const Named& category : categories) {
    const auto [entry, is_new] = by_name.emplace(trim(category.name), by_name.size());
    if (is_new) dataset.categories.push_back(entry->first);
    category_index[category.id] = entry->second;
  }

  dataset.instances =
      coco.read_list<Instance>("annotations", [&](json::object record, const Records& records) {
        return read_instance(record, records, photos, category_index);
      });
  if (std::ranges::none_of(dataset.instances, &Instance::outline_length)) {
    fail("it has no masks: no annotation has a segmentation, and boxes are not enough");
  }
  for (std::uint32_t i = 0; i < dataset.instances.size(); ++i)
    dataset.photos[dataset.instances[i].photo].instances.push_back(i);

  const auto licenses =
      coco.has_list("licenses") ? coco.read_list<Named>("licenses", read_named) : std::vector<Named>();
  for (Photo& photo : dataset.photos) {
    const auto license = std::ranges::find(licenses, photo.license_id, &Named::id);
    photo.license = license == licenses.end() ? photo.license_id : license->name;
  }
  return dataset;
}

}  // namespace

Dataset read_coco(const Path& annotations, const Path& images) {
  const auto file = std::make_shared<const InputFile>(annotations);
  Dataset dataset = with_context(annotations.string(), [&] {
    try {
      return index_file(*file);
    } catch (const simdjson::simdjson_error& error) {
      fail("this is not valid COCO JSON: {}", error.what());
    }
  });
  dataset.name = annotations.string();
  dataset.folder = images;
  dataset.read_outline = [file](const Instance& instance, const Photo& photo) {
    if (instance.outline_length == 0) return RunMask();
    std::string text(instance.outline_length, '\0');
    file->read(instance.outline_offset, text);
    return with_context(
        fmt::format("{}: annotation {} of image {}", file->path().string(), instance.id, photo.id),
        [&] { return decode_segmentation(text, photo.size); });
  };
  return dataset;
}

}  // namespace stimforge
