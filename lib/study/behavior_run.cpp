#include "stimforge/study/behavior_run.hpp"

#include "stimforge/report/results_folder.hpp"
#include "stimforge/stats/resampling.hpp"
#include "stimforge/study/observer_files.hpp"
#include "stimforge/study/trial_sources.hpp"

namespace stimforge::analysis {
Tabulated<BehaviorResults> run_behavior(BehaviorRequest request, const std::optional<Path>& folder,
                                        const Progress& progress) {
  check_count("splits", request.splits);
  std::vector<Path> files;
  for (const TableSource& source : request.tables) add_file(files, source);
  const Trials trials = read_trial_sources(std::move(request.tables), request.reading, progress);
  if (folder) check_results_folder(*folder, "behavior", behavior_file_names(trials), files);

  BehaviorResults results = behavior_results(
      trials,
      behavioral_signature(trials, request.average, request.splits, Random(request.seed).stream("halves")),
      request.average, request.correlation, baseline_condition(trials.stimuli, {}));
  Results named = tabulate(results, {{"seed", request.seed}});
  if (folder) write_results(*folder, "behavior", result_files(named), files, progress);
  return {std::move(results), std::move(named)};
}

Results analyze_trials(BehaviorRequest request, const std::optional<Path>& folder, const Progress& progress) {
  return run_behavior(std::move(request), folder, progress).named;
}

}  // namespace stimforge::analysis
