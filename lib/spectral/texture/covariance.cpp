#include "stimforge/spectral/texture/covariance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <opencv2/core.hpp>

#include "stimforge/core/simd.hpp"

namespace stimforge {
namespace {

/// Planes go four by four, so that each value loaded serves four products.
constexpr int group = 4;
using RowGroup = std::array<const float*, group>;

/// The processor's own prefetcher loses track of a dozen planes. Asking beyond the end is harmless.
[[gnu::always_inline]] inline void prefetch(const RowGroup& planes, std::size_t position) {
  constexpr std::size_t ahead = 256;
  for (const float* plane : planes) __builtin_prefetch(plane + position + ahead);
}

/// Clang vectorises a loop over lanes only if it need not load these pointers inside it.
[[gnu::always_inline]] inline RowGroup moved(const RowGroup& planes, std::size_t by) {
  return {planes[0] + by, planes[1] + by, planes[2] + by, planes[3] + by};
}

/// The last plane repeats to fill its group.
std::vector<RowGroup> groups_of(Planes first, Planes second) {
  const std::size_t count = first.size() + second.size();
  std::vector<RowGroup> groups((count + group - 1) / group);
  for (std::size_t i = 0; i < groups.size() * group; ++i) {
    const std::size_t index = std::min(i, count - 1);
    groups[i / group][i % group] =
        (index < first.size() ? first[index] : second[index - first.size()]).values();
  }
  return groups;
}

STIMFORGE_VECTORISED void add_products(const RowGroup& rows, const RowGroup& columns, std::size_t first,
                                       int count, double* totals, int stride) {
  std::array<std::array<Lanes, group>, group> sums{};
  for (std::size_t i = first; i < first + count; i += lanes) {
    prefetch(columns, i);
    const RowGroup left = moved(rows, i);
    const RowGroup right = moved(columns, i);
    STIMFORGE_EACH_SUM(lane) {
#pragma GCC unroll 4
      for (int row = 0; row < group; ++row) {
#pragma GCC unroll 4
        for (int column = 0; column < group; ++column)
          sums[row][column][lane] += left[row][lane] * right[column][lane];
      }
    }
  }
  for (int row = 0; row < group; ++row) {
    for (int column = 0; column < group; ++column) {
      double total = 0;
#pragma omp simd reduction(+ : total)
      for (int lane = 0; lane < lanes; ++lane) total += sums[row][column][lane];
      totals[row * stride + column] += total;
    }
  }
}

constexpr int mix_batch = 256;
using MixedGroup = std::array<std::array<float, mix_batch>, group>;

STIMFORGE_VECTORISED void add_mixture(const RowGroup& inputs, std::size_t first, int count,
                                      const cv::Matx44f weights, MixedGroup& sums) {
  for (int i = 0; i < count; i += lanes) {
    prefetch(inputs, first + i);
    STIMFORGE_EACH_LANE(lane) {
      std::array<float, group> values;
#pragma GCC unroll 4
      for (int column = 0; column < group; ++column) values[column] = inputs[column][first + i + lane];
#pragma GCC unroll 4
      for (int row = 0; row < group; ++row) {
        float sum = sums[row][i + lane];
#pragma GCC unroll 4
        for (int column = 0; column < group; ++column) sum += weights(row, column) * values[column];
        sums[row][i + lane] = sum;
      }
    }
  }
}

/// A symmetric matrix to a power. Eigenvalues under `floor`, which are rounding or negative, give 0.
cv::Mat1d symmetric_power(const cv::Mat1d& matrix, double power, double floor) {
  cv::Mat1d values;
  cv::Mat1d vectors;
  cv::eigen((matrix + matrix.t()) / 2, values, vectors);
  for (double& value : values) value = value > floor ? std::pow(value, power) : 0;
  return cv::Mat(vectors.t() * cv::Mat::diag(values) * vectors);
}

/// Products of float images are good to about this share of the largest.
double noise_floor(const cv::Mat1d& products) { return 1e-7 * cv::norm(products, cv::NORM_INF); }

/// `inverse` is that of the fixed images' own products.
cv::Mat1d transform_given(const cv::Mat1d& own_now, const cv::Mat1d& cross_now, const cv::Mat1d& inverse,
                          const cv::Mat1d& own, const cv::Mat1d& cross) {
  // What the fixed images do not explain is whitened, and coloured as the target's is.
  const cv::Mat scaling =
      symmetric_power(cv::Mat(own - cross * inverse * cross.t()), 0.5, 0) *
      symmetric_power(cv::Mat(own_now - cross_now * inverse * cross_now.t()), -0.5, noise_floor(own_now));
  cv::Mat1d transform;
  cv::hconcat(scaling, (cross - scaling * cross_now) * inverse, transform);
  return transform;
}

cv::Mat1d inverse_of_fixed(const cv::Mat1d& current, int changed) {
  const cv::Mat1d fixed = current({changed, current.rows}, {changed, current.rows});
  return symmetric_power(fixed, -1, noise_floor(fixed));
}

}  // namespace

cv::Mat1d mean_products(Planes first, Planes second) {
  const std::vector<RowGroup> groups = groups_of(first, second);
  const int padded = static_cast<int>(groups.size()) * group;
  const Plane& shape = first.front();
  cv::Mat1d chunks = cv::Mat1d::zeros(static_cast<int>(chunk_count(shape)), padded * padded);
  for_each_chunk(shape, [&](std::size_t start, int count) {
    double* totals = chunks[static_cast<int>(start / chunk_values)];
    for (std::size_t row = 0; row < groups.size(); ++row) {
      for (std::size_t column = row; column < groups.size(); ++column) {
        add_products(groups[row], groups[column], start, count, totals + (row * padded + column) * group,
                     padded);
      }
    }
  });
  cv::Mat1d products;
  cv::reduce(chunks, products, 0, cv::REDUCE_SUM);
  products = products.reshape(1, padded) / shape.pixels();
  cv::completeSymm(products);
  const cv::Range used(0, static_cast<int>(first.size() + second.size()));
  return products(used, used);
}

void mix(const cv::Mat1d& matrix, Planes changed, Planes fixed) {
  const std::vector<RowGroup> inputs = groups_of(changed, fixed);
  const std::size_t output_groups = (changed.size() + group - 1) / group;
  std::vector<cv::Matx44f> weights(output_groups * inputs.size());
  for (int row = 0; row < matrix.rows; ++row) {
    for (int column = 0; column < matrix.cols; ++column) {
      weights[row / group * inputs.size() + column / group](row % group, column % group) =
          static_cast<float>(matrix(row, column));
    }
  }
  for_each_chunk(changed.front(), [&](std::size_t start, int total) {
    cv::AutoBuffer<MixedGroup, 3> sums(output_groups);
    for (std::size_t first = start; first < start + total; first += mix_batch) {
      const int count = static_cast<int>(std::min<std::size_t>(mix_batch, start + total - first));
      for (std::size_t output = 0; output < output_groups; ++output) {
        sums[output] = {};
        for (std::size_t input = 0; input < inputs.size(); ++input) {
          add_mixture(inputs[input], first, count, weights[output * inputs.size() + input], sums[output]);
        }
      }
      for (std::size_t i = 0; i < changed.size(); ++i)
        std::copy_n(sums[i / group][i % group].begin(), count, changed[i].values() + first);
    }
  });
}

cv::Mat1d covariance_transform(const cv::Mat1d& current, const cv::Mat1d& own, const cv::Mat1d& cross) {
  const cv::Range changed(0, own.rows);
  const cv::Mat1d own_now = current(changed, changed);
  if (cross.empty())
    return cv::Mat(symmetric_power(own, 0.5, 0) * symmetric_power(own_now, -0.5, noise_floor(own_now)));
  return transform_given(own_now, current(changed, {own.rows, current.cols}),
                         inverse_of_fixed(current, own.rows), own, cross);
}

cv::Mat1d cross_covariance_transform(const cv::Mat1d& current, const cv::Mat1d& cross) {
  const cv::Range fixed(cross.rows, current.cols);
  const cv::Mat1d inverse = inverse_of_fixed(current, cross.rows);
  cv::Mat1d transform = cv::Mat1d::zeros(cross.rows, current.cols);
  for (int k = 0; k < cross.rows; ++k) {
    const cv::Mat1d own = current.row(k).col(k);
    const cv::Mat1d alone = transform_given(own, current.row(k).colRange(fixed), inverse, own, cross.row(k));
    transform(k, k) = alone(0);
    alone.colRange(1, alone.cols).copyTo(transform.row(k).colRange(fixed));
  }
  return transform;
}

}  // namespace stimforge
