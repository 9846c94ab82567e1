#include "stimforge/audit/checks/power.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "stimforge/stats/distributions.hpp"

namespace stimforge::analysis::audit {
namespace {

constexpr double power = 0.8;
constexpr double all_but_whole = 1 - 1e-6;

/// The least share that passes a test which all greater ones pass too.
template <typename Test>
double least_passing_share(const Test& passes) {
  double low = 0;
  double high = 1;
  while (high - low > 1e-7) {
    const double middle = std::midpoint(low, high);
    (passes(middle) ? high : low) = middle;
  }
  return high;
}

double odds(double share) { return share / (1 - share); }

}  // namespace

double surprise(double p) { return -std::log(std::max(p, std::numeric_limits<double>::min())); }

double detectable_noncentrality(double critical_surprise, double freedom, double other_freedom) {
  const double critical = least_passing_share([&](double share) {
    return surprise(explained_share_p(share, freedom, other_freedom)) > critical_surprise;
  });
  if (critical > all_but_whole) return std::numeric_limits<double>::infinity();
  const double count = freedom + other_freedom + 1;
  return count * odds(least_passing_share([&](double share) {
           // Patnaik (1949): a noncentral χ² is nearly a central one, scaled, of more degrees of freedom.
           const double noncentrality = count * odds(share);
           const double scale = (freedom + 2 * noncentrality) / (freedom + noncentrality);
           const double needed = odds(critical) / scale;
           return explained_share_p(needed / (1 + needed), (freedom + noncentrality) / scale,
                                    other_freedom) >= power;
         }));
}

}  // namespace stimforge::analysis::audit
