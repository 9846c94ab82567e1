#include <fmt/core.h>

#include "counts.hpp"
#include "stimforge/report/sheet.hpp"
#include "stimforge/study/behavior_run.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

using namespace analysis;

void run_behavior(const Arguments& arguments) {
  BehaviorRequest request;
  for (const std::string& file : arguments.all("TRIALS")) request.tables.emplace_back(Path(file));
  request.reading = {
      .columns = parse_column_names(arguments.all("--column"), trial_roles()),
      .stimulus_pattern = arguments.text("--stimulus-pattern"),
      .missed = arguments.choice<Missed>("--missed", missed_names()).value_or(request.reading.missed),
      .excluded_conditions = arguments.list("--exclude-conditions"),
      .factors = arguments.list("--factors"),
      .where = arguments.all("--where"),
      .responses = parse_responses(arguments.all("--response")),
      .sheet = arguments.text("--sheet")};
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
      "behavior",
      "Turn trials into accuracies, reliability, d' and error consistency",
      {{"TRIALS", "FILE", "Trial tables: CSV, TSV, JSON, Excel, MATLAB or Brain-Score netCDF.",
        Occurs::at_least_once},
       {"--out", "DIR", "Where to write images.csv, conditions.csv, summary.json and more.",
        Occurs::required},
       {"--column", "ROLE=NAME",
        "The column for observer, stimulus_id, condition, target, distractor, choice, correct, reaction_time "
        "or source_id. NAME may be a+b, @file or @folder.",
        Occurs::any_number},
       {"--where", "COLUMN=VALUE", "Keeps the rows that have this value; with != it drops them.",
        Occurs::any_number},
       {"--response", "KEY=CATEGORY",
        "What a key or button stands for. @NAME is the category in that column, and nothing is a miss.",
        Occurs::any_number},
       {"--factors", "A,B",
        "Columns that are variables of the trial, such as duration, besides any factor_NAME."},
       {"--sheet", "NAME", "The sheet or MATLAB variable with the trials, if several could be."},
       {"--stimulus-pattern", "REGEX", "Takes the stimulus id from this pattern's first group."},
       {"--average", "cells|trials",
        fmt::format(
            "What an image's accuracy is the mean of; by default {}. It has a cell for each distractor.",
            average_names()[static_cast<int>(usual.average)])},
       {"--missed", "wrong|skip",
        fmt::format("What becomes of a trial without a response; by default {}.",
                    missed_names()[static_cast<int>(usual.reading.missed)])},
       {"--exclude-conditions", "A,B", "Leaves out these conditions' trials."},
       {"--correlation", "pearson|spearman",
        fmt::format("For split-half reliability; by default {}.",
                    correlation_names()[static_cast<int>(usual.correlation)])},
       {"--splits", "N", fmt::format("Random splits for reliability; by default {}.", usual.splits)},
       {"--seed", "N", fmt::format("The random seed; by default {}.", usual.seed)}},
      run_behavior};
}

}  // namespace stimforge::cli
