// Prints the seconds of one real two-dimensional transform: ours, ours with the copy from a matrix, and
// FFTW's.
#include "stimforge/spectral/fft.hpp"

#include <string>

#include <fftw3.h>
#include <fmt/core.h>
#include <opencv2/core.hpp>
#include <tbb/global_control.h>

#include "timing.hpp"

int main(int argc, char** argv) try {
  using namespace stimforge;
  if (argc != 3) throw std::invalid_argument("usage: bench_fft WIDTH HEIGHT");
  const cv::Size size(std::stoi(argv[1]), std::stoi(argv[2]));
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  cv::Mat image(size, CV_32FC1);
  cv::Mat bins(size.height, size.width / 2 + 1, CV_32FC2);
  fftwf_plan plan = fftwf_plan_dft_r2c_2d(size.height, size.width, image.ptr<float>(),
                                          bins.ptr<fftwf_complex>(), FFTW_PATIENT);
  cv::randu(image, 0, 255);

  constexpr int runs = 50;
  const RealFft fft(size);
  const Plane plane(image);
  Spectrum spectrum;
  const double ours = bench::best_seconds(runs, [&] { fft.forward(plane, spectrum); });
  const double with_copy = bench::best_seconds(runs, [&] { fft.forward(Plane(image), spectrum); });
  fmt::print("{} {} {}\n", ours, with_copy, bench::best_seconds(runs, [&] { fftwf_execute(plan); }));
  fftwf_destroy_plan(plan);
} catch (const std::exception& error) {
  return std::fputs(error.what(), stderr) != EOF ? 1 : 2;
}
