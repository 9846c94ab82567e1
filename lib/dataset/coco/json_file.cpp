#include "stimforge/dataset/coco/json_file.hpp"

#include "stimforge/core/text.hpp"

namespace stimforge::coco {

JsonFile::JsonFile(const InputFile& file) : file_(file), pieces_(find_record_batches(file)) {
  if (trim(pieces_.skeleton).empty()) fail("the file is empty");
  root_ = skeleton_parser_.parse(pieces_.skeleton);
}

bool JsonFile::first_record_has(std::string_view name, std::string_view key) {
  const auto batches = batches_of(name);
  if (batches.empty()) return false;
  Records& records = load(batches.front());
  json::document document = records.parser.iterate(records.text);
  return document.at(0)[key].error() == simdjson::SUCCESS;
}

simdjson::simdjson_result<simdjson::dom::element> JsonFile::entry(std::string_view name) const {
  return name.empty() ? root_.at_pointer("") : root_[name];
}

std::vector<RecordBatches::Batch> JsonFile::batches_of(std::string_view name) const {
  const auto batch = [&](simdjson::dom::element mark) {
    return pieces_.batches.at(mark["batch"].get_uint64());
  };
  if (has_record(name)) return {batch(entry(name))};
  if (!has_list(name)) fail("this is not a COCO file: it has no '{}' list", name);
  std::vector<RecordBatches::Batch> batches;
  for (const simdjson::dom::element mark : entry(name)) batches.push_back(batch(mark));
  return batches;
}

Records& JsonFile::load(const RecordBatches::Batch& batch) {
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

}  // namespace stimforge::coco
