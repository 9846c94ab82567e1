#pragma once

#include <string>
#include <vector>

#include <simdjson.h>
#include <tbb/enumerable_thread_specific.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/dataset/coco/record_batches.hpp"

namespace stimforge::coco {

namespace json = simdjson::ondemand;

/// One batch of records in memory.
struct Records {
  json::parser parser;
  std::string text;
  std::uint64_t file_offset = 0;

  [[nodiscard]] std::uint64_t offset_of(std::string_view part) const {
    return file_offset + (part.data() - text.data()) - 1;
  }
};

/// A JSON file whose lists of records are read in parallel. The list "" is the file itself.
class JsonFile {
 public:
  explicit JsonFile(const InputFile& file);

  [[nodiscard]] bool has_list(std::string_view name) const { return entry(name).is_array(); }
  [[nodiscard]] bool has_record(std::string_view name) const { return entry(name).is_object(); }

  /// `read` turns each record of the list `name`, or the one record of that name, into an Item.
  template <typename Item, typename Reader>
  std::vector<Item> read_list(std::string_view name, const Reader& read) {
    const std::vector<RecordBatches::Batch> batches = batches_of(name);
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

  bool first_record_has(std::string_view name, std::string_view key);

 private:
  [[nodiscard]] simdjson::simdjson_result<simdjson::dom::element> entry(std::string_view name) const;
  [[nodiscard]] std::vector<RecordBatches::Batch> batches_of(std::string_view name) const;
  Records& load(const RecordBatches::Batch& batch);

  const InputFile& file_;
  RecordBatches pieces_;
  simdjson::dom::parser skeleton_parser_;
  simdjson::dom::element root_;
  tbb::enumerable_thread_specific<Records> records_;
};

/// Calls `read` with the file's JsonFile. Errors name the file.
template <typename Read>
auto with_json(const InputFile& file, const Read& read) {
  return with_context(file.path().string(), [&] {
    try {
      JsonFile opened(file);
      return read(opened);
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::DEPTH_ERROR)
        fail("it is nested over the limit of {} levels", simdjson::DEFAULT_MAX_DEPTH);
      fail("this is not valid COCO JSON: {}", error.what());
    }
  });
}

}  // namespace stimforge::coco
