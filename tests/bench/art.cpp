// Usage: bench_art STEP SIDE IMAGE [MASK]. Prints the step's seconds on one thread, with the image at SIDE
// pixels.
#include <cstdio>
#include <exception>
#include <string>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/resample.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"
#include "timing.hpp"

int main(int argc, char** argv) try {
  using namespace stimforge;
  if (argc < 4) fail("usage: bench_art STEP SIDE IMAGE [MASK]");
  cv::setNumThreads(1);
  const int side = std::stoi(argv[2]);
  const auto resized = [&](const cv::Mat& image, Filter filter) {
    return to_bytes(resample(image, cv::Rect2d(0, 0, image.cols, image.rows), {side, side}, filter));
  };
  const Scene scene = make_scene(resized(read_image(argv[3]).pixels, Filter::lanczos),
                                 argc > 4 ? resized(read_mask(argv[4]), Filter::tent) : cv::Mat());
  const Chain chain = parse_chain(builtin_operators(), {argv[1]});

  fmt::print("{}\n", bench::best_seconds(5, [&] { to_bytes(apply_chain(chain, scene, Random(0)).image); }));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
