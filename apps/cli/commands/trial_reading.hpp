#pragma once

#include <fmt/core.h>

#include "stimforge/behavior/trial_options.hpp"
#include "stimforge/decode/roles.hpp"
#include "support/command.hpp"

// What the commands that read trials share.

namespace stimforge::cli {

inline std::vector<Option> with_trial_options(std::vector<Option> options) {
  options.insert(
      options.end(),
      {{"--column", "ROLE=NAME",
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
       {"--missed", "wrong|skip",
        fmt::format("What becomes of a trial without a response; by default {}.",
                    analysis::missed_names()[static_cast<int>(analysis::TrialOptions().missed)])},
       {"--exclude-conditions", "A,B", "Leaves out these conditions' trials."}});
  return options;
}

inline analysis::TrialOptions trial_options(const Arguments& arguments) {
  using namespace analysis;
  return {.columns = parse_column_names(arguments.all("--column"), trial_roles()),
          .stimulus_pattern = arguments.text("--stimulus-pattern"),
          .missed = arguments.choice<Missed>("--missed", missed_names()).value_or(TrialOptions().missed),
          .excluded_conditions = arguments.list("--exclude-conditions"),
          .factors = arguments.list("--factors"),
          .where = arguments.all("--where"),
          .responses = parse_responses(arguments.all("--response")),
          .sheet = arguments.text("--sheet")};
}

}  // namespace stimforge::cli
