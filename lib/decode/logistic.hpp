#pragma once

#include "stimforge/decode/folds.hpp"
#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// The category probabilities of the test rows, from multinomial logistic regression on the training rows. It
/// minimises ½‖W‖² + cost Σ cross-entropy, with free intercepts.
Matrix logistic_probabilities(const Matrix& features, const Factor& category, const Partition& rows,
                              double cost);

}  // namespace stimforge::analysis
