#pragma once

#include <optional>

#include "stimforge/arrays/array.hpp"
#include "stimforge/core/random.hpp"
#include "stimforge/decode/options.hpp"
#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

/// From its start and its end.
Window parse_window(const Texts& ends);

/// The trials of each stimulus, as row numbers.
using TrialGroups = std::vector<Indices>;

/// Neural responses: trials × sites, or trials × sites × time.
struct Recording {
  Array responses;
  TrialGroups trials;
  /// When each time bin lies. Empty if there is no time axis.
  std::vector<Window> bins;

  [[nodiscard]] int sites() const { return static_cast<int>(responses.shape[1]); }
  /// Whether the window begins and ends on bin edges.
  [[nodiscard]] bool covers(const Window& window) const;
};

/// Several time bins need `axis`, unless the array has the coordinates time_bin_start and time_bin_end.
Recording make_recording(Array responses, TrialGroups trials, const std::optional<TimeAxis>& axis);

/// Trials × sites: the mean over the window, which by default is 70 to 170 ms, or the only bin. In an array
/// that may have gaps, it is undefined where a bin is.
Matrix window_mean(const Recording& recording, const std::optional<Window>& window);

/// Stimuli × sites: the mean of the responses that were recorded, and undefined where none were.
Matrix recorded_mean(const Matrix& responses, const TrialGroups& trials);
/// The same for a decoder. Where a stimulus's trials all lack a site, that site's mean stands in.
Matrix trial_mean(const Matrix& responses, const TrialGroups& trials);
/// How many stimuli have only one.
int single_trials(const TrialGroups& trials);
int most_trials(const TrialGroups& trials);
/// At most `count` trials of each stimulus.
TrialGroups sample_trials(const TrialGroups& trials, int count, Random random);

using TrialHalves = std::pair<TrialGroups, TrialGroups>;
TrialHalves halve_trials(const TrialGroups& trials, Random random);

/// For each site, the Spearman-Brown corrected correlation across stimuli of the halves' means. Undefined for
/// a silent site.
Values site_reliability(const Matrix& responses, const TrialHalves& halves);
/// Its mean over random splits.
Values site_reliability(const Matrix& responses, const TrialGroups& trials, int splits, const Random& random);

/// In their original order. Too few is an error.
Indices select_sites(ValueView reliabilities, const SiteSelection& selection);

}  // namespace stimforge::analysis
