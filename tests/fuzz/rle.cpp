#include <numeric>

#include "fuzz/target.hpp"
#include "stimforge/dataset/coco/run_lengths.hpp"

void stimforge::test::fuzz(std::string_view input) {
  const std::vector<std::int64_t> lengths = unpack_run_lengths(input);
  require(unpack_run_lengths(pack_run_lengths(lengths)) == lengths);
  // A photo that the runs fill, if there is one.
  const std::int64_t total = std::accumulate(lengths.begin(), lengths.end(), std::int64_t{0});
  const int height = total % 7 == 0 ? 7 : 2;
  const cv::Size size(static_cast<int>(std::clamp<std::int64_t>(total / height, 1, 4000)), height);
  const RunMask mask = from_run_lengths(lengths, size);
  require(from_run_lengths(to_run_lengths(mask, size), size).runs == mask.runs);
}
