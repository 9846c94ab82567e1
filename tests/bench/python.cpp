// Usage: bench_python IMAGE MASK. For each step on standard input, prints its seconds on one thread, from
// 8-bit pixels to 8-bit pixels, which is the work of a call from Python.
#include <cstdio>
#include <exception>
#include <iostream>
#include <string>

#include <opencv2/core.hpp>
#include <tbb/global_control.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"
#include "timing.hpp"

int main(int argc, char** argv) try {
  using namespace stimforge;
  if (argc != 3) fail("usage: bench_python IMAGE MASK");
  cv::setNumThreads(1);
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  const cv::Mat image = read_image(argv[1]).pixels;
  const cv::Mat mask = read_mask(argv[2]);
  for (std::string step; std::getline(std::cin, step);) {
    const Chain chain = parse_chain(builtin_operators(), {step});
    const auto call = [&] {
      to_bytes(with_channels(apply_chain(chain, make_scene(image, mask), Random(0)).image, image.channels()));
    };
    std::cout << bench::best_seconds(5, call) << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
