#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace stimforge {

/// The `names` of a YOLO data set's YAML file, as a list or as a map from numbers.
std::map<std::int64_t, std::string> parse_yolo_names(std::string_view yaml);

}  // namespace stimforge
