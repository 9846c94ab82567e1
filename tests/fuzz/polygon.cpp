#include "stimforge/dataset/coco/polygon.hpp"

#include <cstring>

#include "fuzz/target.hpp"

void stimforge::test::fuzz(std::string_view input) {
  const cv::Size size(61, 47);
  std::vector<double> coordinates;
  for (; input.size() >= sizeof(float); input.remove_prefix(sizeof(float))) {
    float coordinate = 0;
    std::memcpy(&coordinate, input.data(), sizeof coordinate);
    coordinates.push_back(coordinate);
  }
  const RunMask mask = rasterise_polygons({coordinates}, size);
  require(RunMask::from_pixels(mask.pixels({{}, size})).runs == mask.runs);
}
