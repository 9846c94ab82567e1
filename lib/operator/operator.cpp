#include "stimforge/operator/operator.hpp"

#include "stimforge/core/error.hpp"

namespace stimforge {

cv::Mat StepInputs::donor(DonorKind kind) const {
  if (!supplies.donor) fail("it needs a donor photo; give one with --donor, or in Python with donor_image=");
  return supplies.donor(kind);
}

}  // namespace stimforge
