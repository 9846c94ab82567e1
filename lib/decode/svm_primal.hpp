#pragma once

#include "stimforge/decode/svm_dual.hpp"

namespace stimforge::analysis {

/// The machine that solve_svm_dual finds, with a weight for each column of `features` instead of each row. It
/// needs no kernel, and is far faster where the rows are many and the columns few.
Machine solve_svm_primal(const Matrix& features, ValueView targets, double cost);

}  // namespace stimforge::analysis
