#pragma once

#include "stimforge/core/progress.hpp"
#include "stimforge/decode/recording.hpp"

namespace stimforge::analysis {

/// A recording, averaged over its window and narrowed to its chosen sites.
struct Responses {
  Recording recording;
  /// Of every recorded site; undefined without repeated trials.
  Values reliabilities;
  Indices sites;
  /// Trials × chosen sites; undefined where a site was not recorded.
  Matrix by_trial;
  /// Stimuli × chosen sites.
  Matrix by_stimulus;
};

Responses prepare_responses(Array array, TrialGroups trials, const RecordingOptions& options,
                            const Random& random, const Progress& progress = {});

}  // namespace stimforge::analysis
