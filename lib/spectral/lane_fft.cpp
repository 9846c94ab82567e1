#include "stimforge/spectral/lane_fft.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <optional>

#include "stimforge/core/simd.hpp"
#include "stimforge/spectral/butterflies.hpp"

namespace stimforge {
namespace {

/// Transforms this short stay in the first-level cache, so their passes run one after another.
constexpr int cached_length = 128;

std::complex<float> turn(double turns) {
  return std::complex<float>(std::polar(1.0, -2 * std::numbers::pi * turns));
}

std::optional<std::vector<int>> radices_of(int length) {
  std::vector<int> radices;
  // Two passes of 4 are cheaper than 8 and 2.
  for (; length % 8 == 0 && length % 32 != 16; length /= 8) radices.push_back(8);
  for (const int radix : {4, 2, 3, 5, 7}) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  }
  return length == 1 ? std::optional(radices) : std::nullopt;
}

/// One step of decimation in frequency on each of the transforms that make up `count` elements.
template <int Radix, bool Twiddled>
[[gnu::always_inline]] inline void split(const LaneFft::Pass& pass, const ComplexLanes* input,
                                         ComplexLanes* output, int count) {
  const std::ptrdiff_t stride = Twiddled ? pass.length / Radix : 1;
  for (int start = 0; start < count; start += pass.length) {
    for (std::ptrdiff_t j = 0; j < stride; ++j) {
      const ComplexLanes* from = input + start + j;
      ComplexLanes* to = output + start + j;
      std::array<Point, Radix> twiddles;
      for (int q = 1; Twiddled && q < Radix; ++q) {
        const std::complex<float>& twiddle = pass.twiddles[j * Radix + q];
        twiddles[q] = {twiddle.real(), twiddle.imag()};
      }
      STIMFORGE_EACH_LANE(lane) {
        std::array<Point, Radix> points;
#pragma GCC unroll 8
        for (int p = 0; p < Radix; ++p) points[p] = {from[p * stride].re[lane], from[p * stride].im[lane]};
        butterfly(points);
#pragma GCC unroll 8
        for (int q = 0; q < Radix; ++q) {
          const Point point = Twiddled && q > 0 ? points[q] * twiddles[q] : points[q];
          to[q * stride].re[lane] = point.re;
          to[q * stride].im[lane] = point.im;
        }
      }
    }
  }
}

template <int... Radices>
[[gnu::always_inline]] inline void split_by(const LaneFft::Pass& pass, const ComplexLanes* input,
                                            ComplexLanes* output, int count) {
  ((pass.radix != Radices    ? void()
    : pass.length == Radices ? split<Radices, false>(pass, input, output, count)
                             : split<Radices, true>(pass, input, output, count)),
   ...);
}

STIMFORGE_VECTORISED void run_pass(const LaneFft::Pass& pass, const ComplexLanes* input, ComplexLanes* output,
                                   int count) {
  split_by<2, 3, 4, 5, 7, 8>(pass, input, output, count);
}

/// output[k] = input[order[k]] factors[k]
STIMFORGE_VECTORISED void gather_scaled(const ComplexLanes* input, const int* order,
                                        const std::vector<std::complex<float>>& factors,
                                        ComplexLanes* output) {
  for (std::size_t k = 0; k < factors.size(); ++k) {
    const ComplexLanes& from = input[order[k]];
    const Point factor{factors[k].real(), factors[k].imag()};
    STIMFORGE_EACH_LANE(lane) {
      const Point product = Point{from.re[lane], from.im[lane]} * factor;
      output[k].re[lane] = product.re;
      output[k].im[lane] = product.im;
    }
  }
}

}  // namespace

LaneFft::LaneFft(int length) : length_(length), forward_order_(length), inverse_order_(length) {
  if (const auto radices = radices_of(length)) {
    plan_passes(*radices);
  } else {
    plan_convolution();
  }
  for (int k = 0; k < length; ++k) inverse_order_[k] = forward_order_[(length - k) % length];
}

void LaneFft::plan_passes(const std::vector<int>& radices) {
  int length = length_;
  for (const int radix : radices) {
    Pass& pass = passes_.emplace_back(Pass{radix, length, {}});
    for (int i = 0; i < length; ++i) {
      const int j = i / radix;
      pass.twiddles.push_back(turn(static_cast<double>(j * (i % radix)) / length));
    }
    const int digit_value = length_ / length;
    length /= radix;
    for (int k = 0; k < length_; ++k) forward_order_[k] += k / digit_value % radix * length;
  }
}

void LaneFft::plan_convolution() {
  const int padded = fast_length(2 * length_ - 1, 8);
  longer_ = std::make_shared<const LaneFft>(padded);
  std::iota(forward_order_.begin(), forward_order_.end(), 0);

  std::vector<ComplexLanes> kernel(padded);
  for (std::int64_t k = 0; k < length_; ++k) {
    chirp_.push_back(turn(static_cast<double>(k * k % (2 * length_)) / (2 * length_)));
    kernel[k].re[0] = chirp_[k].real() / static_cast<float>(padded);
    kernel[k].im[0] = -chirp_[k].imag() / static_cast<float>(padded);
    kernel[(padded - k) % padded] = kernel[k];
  }
  longer_->run(kernel.data(), kernel.data());
  for (const int position : longer_->forward_order())
    chirp_spectrum_.emplace_back(kernel[position].re[0], kernel[position].im[0]);
}

std::size_t LaneFft::line_size() const { return longer_ ? 2 * longer_->line_size() : length_; }

void LaneFft::run_passes(std::size_t first, const ComplexLanes* input, ComplexLanes* line) const {
  const int length = passes_[first].length;
  run_pass(passes_[first], input, line, length);
  if (length <= cached_length) {
    for (std::size_t next = first + 1; next < passes_.size(); ++next)
      run_pass(passes_[next], line, line, length);
    return;
  }
  for (int start = 0; start < length; start += passes_[first + 1].length)
    run_passes(first + 1, line + start, line + start);
}

void LaneFft::run(const ComplexLanes* input, ComplexLanes* line) const {
  if (length_ == 1) *line = *input;
  if (!passes_.empty()) run_passes(0, input, line);
  if (!longer_) return;

  ComplexLanes* other = line + longer_->line_size();
  gather_scaled(input, forward_order_.data(), chirp_, line);
  std::fill(line + length_, other, ComplexLanes{});
  longer_->run(line, line);
  gather_scaled(line, longer_->forward_order().data(), chirp_spectrum_, other);
  longer_->run(other, other);
  gather_scaled(other, longer_->inverse_order().data(), chirp_, line);
}

int fast_length(int length, int multiple) {
  while (length % multiple != 0 || !radices_of(length)) ++length;
  return length;
}

}  // namespace stimforge
