#include "stimforge/dataset/coco/segmentation.hpp"

#include <algorithm>

#include <simdjson.h>

#include "stimforge/core/limits.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/coco/polygon.hpp"
#include "stimforge/dataset/coco/run_lengths.hpp"

namespace stimforge {
namespace {

simdjson::dom::element parse(std::string_view json) {
  thread_local simdjson::dom::parser parser;
  return parser.parse(json.data(), json.size());
}

/// Converters from XML and CSV leave numbers in quotes.
double number_of(simdjson::dom::element value) {
  if (!value.is_string()) return value;
  const std::string_view text = value;
  if (const auto number = parse_number(text)) return *number;
  fail("its segmentation has '{}' where a number belongs", text);
}

RunMask decode_polygons(simdjson::dom::array lists, cv::Size size) {
  check_image_size(size.width, size.height);
  std::vector<Polygon> polygons;
  const auto add = [&](simdjson::dom::array list) {
    Polygon& polygon = polygons.emplace_back();
    for (const auto coordinate : list) polygon.push_back(number_of(coordinate));
  };
  // Some tools leave out the outer list. Four numbers there would be a box.
  if (lists.size() > 4 && lists.at(0).is_number()) {
    add(lists);
  } else {
    for (const simdjson::dom::array list : lists) add(list);
  }
  return rasterise_polygons(polygons, size);
}

RunMask decode_rle(simdjson::dom::object rle, cv::Size size) {
  const double height = number_of(rle["size"].at(0));
  const double width = number_of(rle["size"].at(1));
  check_image_size(size.width, size.height);
  if (width != size.width || height != size.height) {
    fail("its mask is {}x{} but the photo is {}x{}", width, height, size.width, size.height);
  }
  if (rle["counts"].is_string()) return from_run_lengths(unpack_run_lengths(rle["counts"]), size);
  std::vector<std::int64_t> lengths;
  for (const std::int64_t length : rle["counts"]) lengths.push_back(length);
  return from_run_lengths(lengths, size);
}

}  // namespace

std::optional<cv::Size> stated_size(std::string_view json) {
  if (json.starts_with('[')) return std::nullopt;
  try {
    const auto size = parse(json)["size"];
    const auto side = [&](int i) {
      return static_cast<int>(std::clamp<double>(number_of(size.at(i)), 0, INT32_MAX));
    };
    return cv::Size(side(1), side(0));
  } catch (const simdjson::simdjson_error&) {
    return cv::Size();
  } catch (const Error&) {
    return cv::Size();
  }
}

RunMask decode_segmentation(std::string_view json, cv::Size size) {
  try {
    const simdjson::dom::element segmentation = parse(json);
    return segmentation.is_array() ? decode_polygons(segmentation, size) : decode_rle(segmentation, size);
  } catch (const simdjson::simdjson_error& error) {
    fail("its segmentation is neither a list of polygons nor RLE: {}", error.what());
  }
}

}  // namespace stimforge
