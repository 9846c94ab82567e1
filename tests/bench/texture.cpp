// Prints the seconds for analysis, for an iteration of synthesis, and for a real FFTW transform of the same
// size.
#include <string>

#include <fftw3.h>
#include <fmt/core.h>
#include <tbb/global_control.h>

#include "stimforge/core/resample.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/spectral/texture/model.hpp"
#include "timing.hpp"

namespace {

double fftw_seconds(cv::Size size) {
  cv::Mat input = cv::Mat::zeros(size, CV_32FC1);
  cv::Mat output(size.height, size.width / 2 + 1, CV_32FC2);
  fftwf_plan plan = fftwf_plan_dft_r2c_2d(size.height, size.width, input.ptr<float>(),
                                          output.ptr<fftwf_complex>(), FFTW_MEASURE);
  const double seconds = stimforge::bench::best_seconds(20, [&] { fftwf_execute(plan); });
  fftwf_destroy_plan(plan);
  return seconds;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace stimforge;
  if (argc != 6) throw std::invalid_argument("usage: bench_texture IMAGE WIDTH HEIGHT CHANNELS THREADS");
  const cv::Size size(std::stoi(argv[2]), std::stoi(argv[3]));
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, std::stoi(argv[5]));
  const cv::Mat photo = read_image(argv[1], {.gray = std::stoi(argv[4]) == 1}).pixels;
  const cv::Mat image = resample(photo, centre_window(photo.size(), size), size);

  const int runs = size.area() > 1'000'000 ? 2 : 7;
  constexpr int iterations = 10;
  TextureStatistics texture;
  const double analysis = bench::best_seconds(runs, [&] { texture = analyze_texture(image); });
  const double synthesis =
      bench::best_seconds(runs, [&] { synthesize_texture(texture, Random(0), {iterations}); });
  fmt::print("{} {} {}\n", analysis, synthesis / iterations, fftw_seconds(size));
} catch (const std::exception& error) {
  return std::fputs(error.what(), stderr) != EOF ? 1 : 2;
}
