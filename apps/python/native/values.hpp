#pragma once

#include "arrays.hpp"
#include "stimforge/arrays/array.hpp"

namespace stimforge::python {

/// An array of uint8, float32 or float64, as the analysis takes it. `ids` label its rows, and may be empty.
analysis::Array to_array(const ArrayIn& array, const std::string& name, const analysis::Texts& ids = {});

}  // namespace stimforge::python
