#include "stimforge/core/error.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/core.hpp>

#include "stimforge/spectral/texture/model.hpp"

namespace stimforge {
namespace {

using Slice = std::vector<double>;
using Group = std::vector<Slice>;

void append(Slice& slice, const cv::Mat1d& values) {
  std::copy_if(values.begin(), values.end(), std::back_inserter(slice),
               [](double value) { return !std::isnan(value); });
}

std::vector<Group> groups_of(const TextureStatistics& texture) {
  enum Name { pixels, shapes, lowpass, highpass, means, magnitudes, cousins, parents, phases, count };
  std::vector<Group> groups(count);
  for (const auto& [moments, range] : texture.pixels) {
    groups[pixels].insert(groups[pixels].end(),
                          {{moments.mean}, {moments.variance}, {moments.skew, moments.kurtosis}});
  }
  for (const auto& channel : texture.channels) {
    for (const auto& profile : channel.lowpass) {
      groups[shapes].push_back({profile.skew, profile.kurtosis});
      append(groups[lowpass].emplace_back(), profile.autocorrelation);
    }
    groups[highpass].push_back({channel.highpass_variance});
  }
  for (const auto& level : texture.levels) {
    groups[means].push_back(level.magnitude_means);
    Slice& orientations = groups[magnitudes].emplace_back();
    for (const cv::Mat1d& autocorrelation : level.magnitude_autocorrelations)
      append(orientations, autocorrelation);
    append(groups[cousins].emplace_back(), level.magnitude_covariance);
    if (level.magnitude_parents.empty()) continue;
    append(groups[parents].emplace_back(), level.magnitude_parents);
    append(groups[phases].emplace_back(), level.real_parents);
  }
  std::erase(groups, Group());
  return groups;
}

}  // namespace

double texture_error(const TextureStatistics& measured, const TextureStatistics& target) {
  const std::vector<Group> ours = groups_of(measured);
  const std::vector<Group> theirs = groups_of(target);
  const auto same_size = [](const Slice& a, const Slice& b) { return a.size() == b.size(); };
  if (!std::ranges::equal(ours, theirs, [&](const Group& a, const Group& b) {
        return std::ranges::equal(a, b, same_size);
      })) {
    fail("the two textures were not analysed alike");
  }
  double error = 0;
  for (std::size_t kind = 0; kind < ours.size(); ++kind) {
    for (std::size_t slice = 0; slice < ours[kind].size(); ++slice) {
      error += cv::norm(ours[kind][slice], theirs[kind][slice], cv::NORM_L2 | cv::NORM_RELATIVE) /
               static_cast<double>(ours[kind].size() * ours.size());
    }
  }
  return error;
}

}  // namespace stimforge
