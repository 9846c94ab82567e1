#include "stimforge/power/power.hpp"

#include <fmt/ranges.h>

#include "counts.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/report/report.hpp"
#include "support/console.hpp"
#include "trial_reading.hpp"

namespace stimforge::cli {
namespace {

using namespace analysis;

Indices counts_of(const Arguments& arguments, const std::string& name, const Indices& usual) {
  Indices counts;
  for (const std::string& item : arguments.list(name))
    counts.push_back(count_of({{{name, {item}}}}, name).value_or(0));
  return counts.empty() ? usual : counts;
}

void run_power(const Arguments& arguments) {
  power::Request request{.reading = trial_options(arguments),
                         .baseline = arguments.text("--baseline"),
                         .condition = arguments.text("--condition"),
                         .stated = {arguments.number("--accuracy"), arguments.number("--effect"),
                                    power::parse_sds(arguments.all("--sd"))},
                         .layout = arguments.choice<power::Layout>("--layout", power::layout_names()),
                         .distractors = count_of(arguments, "--distractors"),
                         .distractor_order = arguments.choice<power::DistractorOrder>(
                             "--distractor-order", power::distractor_order_names()),
                         .most_trials = count_of(arguments, "--trials")};
  for (const std::string& file : arguments.all("PILOT")) request.pilot.emplace_back(Path(file));
  request.observers = counts_of(arguments, "--observers", request.observers);
  request.photos = counts_of(arguments, "--photos", request.photos);
  request.repeats = count_of(arguments, "--repeats").value_or(request.repeats);
  request.alpha = arguments.number("--alpha").value_or(request.alpha);
  request.wanted_power = arguments.number("--power").value_or(request.wanted_power);
  request.studies = count_of(arguments, "--studies").value_or(request.studies);
  request.seed = arguments.integer("--seed", 0).value_or(request.seed);
  const Path folder = arguments.text("--out");
  const power::Findings found = power::run_power(request, folder, console_progress()).typed;
  say(found.question);
  say(found.conclusion);
  say("Open " + (folder / report_page).string());
}

}  // namespace

Command power_command() {
  const power::Request usual;
  return {
      "power", "Find how many observers and photos a comparison needs",
      with_trial_options(
          {{"PILOT", "FILE", "A pilot's trial tables, read as by 'behavior'.", Occurs::any_number},
           {"--out", "DIR", "Where to write report.html, summary.json and the tables.", Occurs::required},
           {"--baseline", "NAME", "One of the pilot's conditions; by default full, or else the first."},
           {"--condition", "NAME", "The one to compare it with, if the pilot has more than two."},
           {"--accuracy", "SHARE", "In the baseline, such as 0.8; by default the pilot's."},
           {"--effect", "SHARE",
            "The baseline's accuracy less the other condition's, such as 0.05; by default the pilot's."},
           {"--sd", "NAME=SD",
            "How much true accuracy varies, in place of the pilot's or the usual value. NAME is one of " +
                join(power::sd_names(), ", ") + ".",
            Occurs::any_number},
           {"--observers", "A,B",
            fmt::format("The numbers to try; by default {}.", fmt::join(usual.observers, ","))},
           {"--photos", "A,B",
            fmt::format("The numbers to try; by default {}.", fmt::join(usual.photos, ","))},
           {"--layout", "NAME",
            "Who sees what: " + join(power::layout_names(), ", ") +
                ". By default the first, unless the pilot is one of the last two."},
           {"--repeats", "N",
            fmt::format("How often an observer sees each stimulus; by default {}.", usual.repeats)},
           {"--trials", "N", "The most trials that one observer does in the two conditions."},
           {"--distractors", "N", "How many each stimulus has; by default the pilot's, or 1."},
           {"--distractor-order", "balanced|random", "By default the pilot's, or balanced."},
           {"--alpha", "P", fmt::format("The level of the test; by default {}.", usual.alpha)},
           {"--power", "SHARE", fmt::format("The power that you want; by default {}.", usual.wanted_power)},
           {"--studies", "N", fmt::format("Simulated studies of each design; by default {}.", usual.studies)},
           {"--seed", "N", fmt::format("The random seed; by default {}.", usual.seed)}}),
      run_power};
}

}  // namespace stimforge::cli
