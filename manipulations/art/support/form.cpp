#include "stimforge/manipulations/art/support/form.hpp"

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/gaussian.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/halve.hpp"

namespace stimforge::art {

cv::Mat2f form_tensor(const Subject& subject, const cv::Mat2f& edges, double sigma) {
  static_assert(FormFlow::coarseness == 4);
  const cv::Mat1f depth = halved(halved(subject.depth)) / FormFlow::coarseness;
  cv::Mat2f form = edge_tensor(depth);
  for (int i = 0, end = pixel_count(form); i < end; ++i) form[0][i] *= ramp(depth[0][i], 12, 2);
  cv::Mat coarse_edges = edges;
  while (coarse_edges.size() != form.size()) coarse_edges = halved(coarse_edges);
  cv::scaleAdd(coarse_edges, 1200, form, form);
  return gaussian_blur(form, sigma / FormFlow::coarseness) + cv::Scalar(-0.03, -0.12);
}

}  // namespace stimforge::art
