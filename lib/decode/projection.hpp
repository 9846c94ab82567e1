#pragma once

#include "stimforge/arrays/array.hpp"
#include "stimforge/core/random.hpp"
#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

constexpr int default_components = 3000;

/// A row for each stimulus: the mean of its rows of `features`. With more than `components` columns (0 means
/// no limit), the result is distributed as those rows, centred, times a matrix of independent N(0, 1 /
/// components). NaN or infinity is an error that says where.
Matrix stimulus_features(const Array& features, const std::vector<Indices>& rows_of_stimulus, int components,
                         const Random& random);

/// As it is, undefined values included.
Matrix as_matrix(const Array& array);

/// Throws unless all of `values`, read from this offset of `array`, are finite.
void check_finite(const Array& array, std::size_t offset, ValueView values);

}  // namespace stimforge::analysis
