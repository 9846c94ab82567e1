#include "stimforge/operator/operator.hpp"

#include "stimforge/core/error.hpp"

namespace stimforge {

cv::Mat StepInputs::donor(DonorKind kind) const {
  if (!supplies.donor) fail("it needs a donor photo; on the command line, give one with --donor");
  return supplies.donor(kind);
}

}  // namespace stimforge
