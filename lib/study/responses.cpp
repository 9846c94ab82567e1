#include "stimforge/study/responses.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/stats/factor.hpp"

namespace stimforge::analysis {
namespace {

constexpr int reliability_splits = 100;

Indices sites_in_region(const Recording& recording, const std::string& region) {
  if (region.empty()) return first_indices(recording.sites());
  const Coordinate* regions = recording.responses.coordinate("region");
  if (regions == nullptr || regions->axis != 1) fail("its sites have no coordinate 'region'");
  const Factor sites = make_factor(regions->values);
  if (!sites.find(region)) throw Error(unknown_name("region", region, sites.names));
  return sites.members()[*sites.find(region)];
}

}  // namespace

Responses prepare_responses(Array array, TrialGroups trials, const RecordingOptions& options,
                            const Random& random) {
  Responses result{make_recording(std::move(array), std::move(trials), options.time), {}, {}, {}, {}};
  const Recording& recording = result.recording;
  const Matrix all = window_mean(recording, options.window);
  result.reliabilities = site_reliability(all, recording.trials, reliability_splits, random);
  result.sites = with_context(recording.responses.name, [&] {
    const Indices candidates = sites_in_region(recording, options.region);
    return pick(candidates, select_sites(pick(result.reliabilities, candidates), options.selection));
  });
  result.by_trial = pick_columns(all, result.sites);
  result.by_stimulus = trial_mean(result.by_trial, recording.trials);
  return result;
}

}  // namespace stimforge::analysis
