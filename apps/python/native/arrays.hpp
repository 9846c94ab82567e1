#pragma once

#include <nanobind/ndarray.h>
#include <opencv2/core/mat.hpp>

#include "bindings.hpp"

namespace stimforge::python {

using ArrayIn = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

/// A view of an array of uint8 or float32, as rows, columns and perhaps channels. The array must outlive it.
cv::Mat as_matrix(const ArrayIn& array);

/// An array that keeps the matrix alive, or None for an empty one. Pixels are copied only if the matrix is a
/// view of someone else's memory. Needs the GIL.
nb::object as_array(const cv::Mat& matrix);

}  // namespace stimforge::python
