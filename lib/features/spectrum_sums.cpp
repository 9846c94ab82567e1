#include "stimforge/features/spectrum_sums.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <opencv2/core.hpp>

#include "stimforge/core/simd.hpp"
#include "stimforge/spectral/bins.hpp"

namespace stimforge::analysis {
namespace {

constexpr int first_slope_ring = 4;
constexpr int outside = band_count * orientation_count;

/// What the bins of one row or column of the spectrum have in common.
struct Frequencies {
  /// `jumps` is the last row or column of the image minus its first.
  Frequencies(const cv::Mat& jumps, int count) : jump(half_spectrum(jumps.reshape(1, 1))) {
    for (int k = 0; k < count; ++k) {
      const double angle = 2 * std::numbers::pi * k / count;
      per_pixel.push_back(static_cast<double>(signed_frequency(k, count)) / count);
      versine.push_back(static_cast<float>(2 * std::pow(std::sin(angle / 2), 2)));
      sine.push_back(static_cast<float>(std::sin(angle)));
    }
  }
  cv::Mat jump;
  std::vector<double> per_pixel;
  /// 1 - e^(i angle) is versine - i sine.
  std::vector<float> versine;
  std::vector<float> sine;
};

STIMFORGE_VECTORISED std::array<double, 2> magnitude_sums(const float* bins, int count) {
  double sum = 0;
  double squares = 0;
#pragma omp simd reduction(+ : sum, squares)
  for (int x = 0; x < count; ++x) {
    const float power = bins[2 * x] * bins[2 * x] + bins[2 * x + 1] * bins[2 * x + 1];
    sum += std::sqrt(power);
    squares += power;
  }
  return {sum, squares};
}

/// The power of the image's periodic component (Moisan 2011). The smooth remainder solves Poisson's equation
/// for the jumps at the borders, so its transform follows from theirs, which spares the two further
/// transforms that making the component itself would take.
STIMFORGE_VECTORISED void periodic_power(const float* bins, const Frequencies& across,
                                         const Frequencies& down, int y, float* __restrict power) {
  const auto* jumps = across.jump.ptr<float>();
  const cv::Vec2f jump = down.jump.at<cv::Vec2f>(y);
  const float* versines = across.versine.data();
  const float* sines = across.sine.data();
  const float versine = down.versine[y];
  const float sine = down.sine[y];
  const int count = across.sine.size();
  for (int x = 0; x < count; ++x) {
    const float real =
        jumps[2 * x] * versine + jumps[2 * x + 1] * sine + jump[0] * versines[x] + jump[1] * sines[x];
    const float imaginary =
        jumps[2 * x + 1] * versine - jumps[2 * x] * sine + jump[1] * versines[x] - jump[0] * sines[x];
    const float inverse = 1 / std::max(2 * (versine + versines[x]), 1e-30F);
    const float a = bins[2 * x] + real * inverse;
    const float b = bins[2 * x + 1] + imaginary * inverse;
    power[x] = a * a + b * b;
  }
}

/// The ring and the band-by-orientation part of each bin in a row.
STIMFORGE_VECTORISED void classify(const std::vector<double>& across, double down, double pixels_per_degree,
                                   int side, int* __restrict rings, int* __restrict parts) {
  constexpr double sector = std::numbers::sqrt2 - 1;
  const int count = across.size();
  for (int x = 0; x < count; ++x) {
    const double frequency = std::sqrt(across[x] * across[x] + down * down);
    double band = 0;
    for (const double edge : band_edges) band += frequency * pixels_per_degree >= edge ? 1 : 0;
    // Stripes run at right angles to their frequency, and y points down.
    double orientation = across[x] * down > 0 ? 1 : 3;
    orientation = std::abs(across[x]) < sector * std::abs(down) ? 0 : orientation;
    orientation = std::abs(down) < sector * std::abs(across[x]) ? 2 : orientation;
    rings[x] =
        static_cast<int>(frequency * side + 0.5);  // NOLINT(bugprone-incorrect-roundings): never negative.
    parts[x] = static_cast<int>(frequency < 0.5 ? band * orientation_count + orientation : outside);
  }
}

struct Ring {
  double power = 0;
  double bins = 0;
};

double slope_of(const std::vector<Ring>& rings, int last) {
  std::vector<cv::Point2d> points;
  cv::Point2d centre;
  for (int ring = first_slope_ring; ring <= last; ++ring) {
    if (!(rings[ring].power > 0)) return NAN;
    centre += points.emplace_back(std::log(ring), std::log(rings[ring].power / rings[ring].bins) / 2);
  }
  if (points.size() < 2) return NAN;
  centre /= static_cast<double>(points.size());
  double covariance = 0;
  double variance = 0;
  for (const cv::Point2d& point : points) {
    covariance += (point.x - centre.x) * (point.y - centre.y);
    variance += (point.x - centre.x) * (point.x - centre.x);
  }
  return covariance / variance;
}

}  // namespace

SpectrumSums spectrum_sums(const cv::Mat& gray, double mean, double pixels_per_degree) {
  // Without the mean, the transform's rounding error is relative to the contrast and not to the brightness.
  cv::Mat varying;
  gray.convertTo(varying, CV_32F, 1, -mean);
  cv::Mat half = half_spectrum(varying);
  half.at<cv::Vec2f>(0, 0) = {};
  const Frequencies across(gray.row(gray.rows - 1) - gray.row(0), gray.cols);
  const Frequencies down(gray.col(gray.cols - 1) - gray.col(0), gray.rows);
  const double pixels = gray.total();
  const int side = std::min(gray.rows, gray.cols);

  double sum = mean * pixels;
  double squares = sum * sum;
  std::vector<Ring> rings(side + 1);
  // Neighbouring bins mostly share a part, and would wait for each other at a single sum.
  std::array<std::array<double, outside + 1>, 4> energy{};
  std::vector<float> power(gray.cols);
  std::vector<int> ring(gray.cols);
  std::vector<int> part(gray.cols);
  for (int y = 0; y < half.rows; ++y) {
    // A row also stands for its mirror image, unless it is its own.
    const double copies = y == 0 || 2 * y == gray.rows ? 1 : 2;
    const auto [row_sum, row_squares] = magnitude_sums(half.ptr<float>(y), gray.cols);
    sum += copies * row_sum;
    squares += copies * row_squares;
    periodic_power(half.ptr<float>(y), across, down, y, power.data());
    classify(across.per_pixel, down.per_pixel[y], pixels_per_degree, side, ring.data(), part.data());
    for (int x = 0; x < gray.cols; ++x) {
      energy[x % energy.size()][part[x]] += copies * power[x];
      rings[ring[x]].power += copies * power[x];
      rings[ring[x]].bins += copies;
    }
  }

  SpectrumSums sums{sum / pixels, std::sqrt(std::max(squares / pixels - std::pow(sum / pixels, 2), 0.0)),
                    slope_of(rings, side / 4)};
  for (const auto& parts : energy) {
    for (int i = 0; i < outside; ++i)
      sums.energy[i / orientation_count][i % orientation_count] += parts[i] / (pixels * pixels);
  }
  return sums;
}

}  // namespace stimforge::analysis
