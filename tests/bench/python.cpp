// The C++ side of bench_python.py, which loads it.
#include <cstdio>
#include <ctime>
#include <exception>

#include <opencv2/core.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"

namespace {

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace

/// The mean processor time of `runs` calls, from 8-bit pixels to 8-bit pixels, which is the work of a call
/// from Python. The step is parsed beforehand. Negative if it fails.
extern "C" double step_seconds(const char* step, int runs, int side, int channels, uchar* pixels,
                               uchar* levels, uchar* donor_pixels) try {
  using namespace stimforge;
  static const Registry registry = builtin_operators();
  const Chain chain = parse_chain(registry, {step});
  const cv::Mat image(side, side, CV_8UC(channels), pixels);
  const cv::Mat mask(side, side, CV_8UC1, levels);
  Supplies supplies;
  supplies.donor = [&](DonorKind) { return cv::Mat(side, side, image.type(), donor_pixels); };
  const double start = thread_seconds();
  for (int run = 0; run < runs; ++run)
    to_bytes(with_channels(apply_chain(chain, make_scene_as_given(image, mask), Random(0), supplies).image,
                           channels));
  return (thread_seconds() - start) / runs;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return -1;
}
