#pragma once

namespace stimforge::analysis {

double normal_cdf(double z);
/// Infinite at 0 and 1.
double normal_quantile(double share);
double two_sided_normal_p(double z);
double two_sided_t_p(double t, double degrees_of_freedom);

}  // namespace stimforge::analysis
