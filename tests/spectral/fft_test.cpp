#include "stimforge/spectral/fft.hpp"

#include <fftw3.h>
#include <opencv2/core.hpp>

#include "stimforge/core/pixels.hpp"
#include "support/checks.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

/// Laid out as half_spectrum's. FFTW halves the last axis, so it is given the transpose.
cv::Mat fftw_half_spectrum(const cv::Mat& image) {
  cv::Mat turned = image.t();
  cv::Mat bins(turned.rows, turned.cols / 2 + 1, CV_32FC2);
  fftwf_plan plan = fftwf_plan_dft_r2c_2d(turned.rows, turned.cols, turned.ptr<float>(),
                                          bins.ptr<fftwf_complex>(), FFTW_ESTIMATE);
  fftwf_execute(plan);
  fftwf_destroy_plan(plan);
  return bins.t();
}

}  // namespace

TEST_CASE("the transform equals FFTW's, and OpenCV's in double precision, and inverts, at any size") {
  std::vector<cv::Size> sizes = {{512, 512}, {640, 480}, {333, 250}, {509, 127}, {224, 1024}, {1, 1}};
  for (int side = 1; side <= 70; ++side) sizes.emplace_back(side, 71 - side);
  for (const cv::Size size : sizes) {
    CAPTURE(size.width);
    CAPTURE(size.height);
    const cv::Mat image = to_float(textured_image(size, 1, size.width)) - 100;
    cv::Mat expected;
    image.convertTo(expected, CV_64F);
    cv::dft(expected, expected, cv::DFT_COMPLEX_OUTPUT);
    expected.rowRange(0, size.height / 2 + 1).convertTo(expected, CV_32F);
    CHECK(cv::norm(half_spectrum(image), expected, cv::NORM_L2 | cv::NORM_RELATIVE) < 1e-6);
    CHECK(cv::norm(half_spectrum(image), fftw_half_spectrum(image), cv::NORM_L2 | cv::NORM_RELATIVE) < 1e-6);

    const RealFft fft(size);
    Spectrum spectrum;
    Plane restored;
    fft.forward(Plane(image), spectrum);
    fft.inverse(spectrum, restored);
    CHECK(max_difference(restored.to_mat(), image) < 5e-4);
  }
}

}  // namespace stimforge::test
