#include <fmt/core.h>

#include "counts.hpp"
#include "stimforge/report/sheet.hpp"
#include "stimforge/study/behavior_run.hpp"
#include "support/command.hpp"
#include "support/console.hpp"
#include "trial_reading.hpp"

namespace stimforge::cli {
namespace {

using namespace analysis;

void run_behavior(const Arguments& arguments) {
  BehaviorRequest request;
  for (const std::string& file : arguments.all("TRIALS")) request.tables.emplace_back(Path(file));
  request.reading = trial_options(arguments);
  request.average = arguments.choice<Average>("--average", average_names()).value_or(request.average);
  request.correlation =
      arguments.choice<Correlation>("--correlation", correlation_names()).value_or(request.correlation);
  request.splits = count_of(arguments, "--splits").value_or(request.splits);
  request.seed = arguments.integer("--seed", 0).value_or(request.seed);
  const Performance found =
      run_behavior(request, arguments.text("--out"), console_progress()).typed.performance;
  say("Accuracy " + readable(found.accuracy) + ", split-half reliability " +
      readable(found.reliabilities.value_or(Reliabilities()).of_stimuli) + ". Results are in " +
      arguments.text("--out"));
}

}  // namespace

Command behavior_command() {
  const BehaviorRequest usual;
  return {
      "behavior", "Turn trials into accuracies, reliability, d' and error consistency",
      with_trial_options(
          {{"TRIALS", "FILE", "Trial tables: CSV, TSV, JSON, Excel, MATLAB or Brain-Score netCDF.",
            Occurs::at_least_once},
           {"--out", "DIR", "Where to write images.csv, conditions.csv, summary.json and more.",
            Occurs::required},
           {"--average", "cells|trials",
            fmt::format(
                "What an image's accuracy is the mean of; by default {}. It has a cell for each distractor.",
                average_names()[static_cast<int>(usual.average)])},
           {"--correlation", "pearson|spearman",
            fmt::format("For split-half reliability; by default {}.",
                        correlation_names()[static_cast<int>(usual.correlation)])},
           {"--splits", "N", fmt::format("Random splits for reliability; by default {}.", usual.splits)},
           {"--seed", "N", fmt::format("The random seed; by default {}.", usual.seed)}}),
      run_behavior};
}

}  // namespace stimforge::cli
