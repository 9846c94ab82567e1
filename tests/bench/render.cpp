// Usage: bench_render STEP SIDE DONOR IMAGE MASK [MESH]. Prints the step's best time on one thread, in
// seconds.
#include <fmt/core.h>
#include <opencv2/core/utility.hpp>
#include <tbb/global_control.h>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/resample.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"
#include "stimforge/render/mesh.hpp"
#include "timing.hpp"

namespace stimforge {
namespace {

double time_step(const std::vector<std::string>& words) {
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  cv::setNumThreads(1);
  const Chain chain = parse_chain(builtin_operators(), {words.at(0)});
  const cv::Mat donor = read_image(words.at(2)).pixels;
  const int side = std::stoi(words.at(1));
  const cv::Mat photo = read_image(words.at(3)).pixels;
  const cv::Rect2d whole({}, cv::Size2d(photo.size()));
  const Scene scene =
      make_scene(resample(photo, whole, {side, side}),
                 to_bytes(resample(read_mask(words.at(4)), whole, {side, side}, Filter::tent)));
  const auto mesh = words.size() > 5 ? load_mesh(words[5]) : nullptr;
  Supplies supplies;
  supplies.donor = [&](DonorKind) { return cv::Mat(donor); };
  supplies.mesh = [&] { return std::shared_ptr(mesh); };
  // Each object gets a placement and a scene of its own.
  const Random random = Random(0).stream(Path(words.back()).stem().string());
  return bench::best_seconds(side > 1000 ? 2 : 5, [&] { apply_chain(chain, scene, random, supplies); });
}

}  // namespace
}  // namespace stimforge

int main(int count, char** words) try {
  fmt::print("{}\n", stimforge::time_step({words + 1, words + count}));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
