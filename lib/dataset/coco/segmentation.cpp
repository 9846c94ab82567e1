#include "stimforge/dataset/coco/segmentation.hpp"

#include <simdjson.h>

#include "stimforge/core/limits.hpp"
#include "stimforge/dataset/coco/polygon.hpp"
#include "stimforge/dataset/coco/run_lengths.hpp"

namespace stimforge {
namespace {

RunMask decode_polygons(simdjson::dom::array polygons, cv::Size size) {
  std::vector<RunMask::Run> runs;
  for (const simdjson::dom::array polygon : polygons) {
    std::vector<double> coordinates;
    for (const double coordinate : polygon) coordinates.push_back(coordinate);
    const RunMask part = rasterise_polygon(coordinates, size);
    runs.insert(runs.end(), part.runs.begin(), part.runs.end());
  }
  return RunMask::union_of(std::move(runs));
}

RunMask decode_rle(simdjson::dom::object rle, cv::Size size) {
  const double height = rle["size"].at(0);
  const double width = rle["size"].at(1);
  if (width != size.width || height != size.height) {
    fail("its mask is {}x{} but the photo is {}x{}", width, height, size.width, size.height);
  }
  if (rle["counts"].is_string()) return from_run_lengths(unpack_run_lengths(rle["counts"]), size);
  std::vector<std::int64_t> lengths;
  for (const std::int64_t length : rle["counts"]) lengths.push_back(length);
  return from_run_lengths(lengths, size);
}

}  // namespace

RunMask decode_segmentation(std::string_view json, cv::Size size) {
  check_image_size(size.width, size.height);
  thread_local simdjson::dom::parser parser;
  try {
    const simdjson::dom::element segmentation = parser.parse(json.data(), json.size());
    return segmentation.is_array() ? decode_polygons(segmentation, size) : decode_rle(segmentation, size);
  } catch (const simdjson::simdjson_error& error) {
    fail("its segmentation is neither a list of polygons nor RLE: {}", error.what());
  }
}

}  // namespace stimforge
