#include "stimforge/exports/export.hpp"

#include "stimforge/core/text.hpp"
#include "support/analysis_commands.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

void run(const Arguments& arguments) {
  constexpr int most = 1'000'000;
  ExportOptions options{arguments.text("--format")};
  options.seed = arguments.integer("--seed", 0).value_or(options.seed);
  options.task = {arguments.integer("--repeats", 1, most),
                  arguments.integer("--lists", 1, most),
                  arguments.integer("--sample-ms", 1, most),
                  arguments.integer("--delay-ms", 0, most),
                  arguments.text("--choices"),
                  arguments.text("--choice-condition")};
  options.jspsych = arguments.text("--jspsych");
  options.name = arguments.text("--name");
  export_set(arguments.text("SET"), arguments.text("--out"), options, console_progress());
  say("Exported to " + arguments.text("--out"));
}

}  // namespace

Command export_command() {
  return analysis_command(
      "export",
      {{"SET", "DIR", "The imageset.", Occurs::required},
       {"--format", "NAME", "One of " + join(export_formats(), ", ") + ".", Occurs::required},
       {"--out", "DIR", "A new or empty folder.", Occurs::required},
       {"--seed", "N", "Of the trials' order and sides, and the images' names; by default 0."},
       {"--repeats", "N", "Trials of each image against each distractor; by default 1."},
       {"--lists", "N", "Sessions to divide the trials into; by default 1, or 300 trials each for jspsych."},
       {"--choices", "DIR", "Choice images as <category>.png, or another imageset to cut them out of."},
       {"--choice-condition", "NAME", "The condition to cut choice images out of."},
       {"--sample-ms", "N", "How long the sample is shown; by default 100."},
       {"--delay-ms", "N", "The blank before the choices; by default 100."},
       {"--jspsych", "DIR", "A node_modules folder to copy jsPsych from, so that the page needs no network."},
       {"--name", "NAME", "The Brain-Score identifier; by default stimulus_set."}},
      run);
}

}  // namespace stimforge::cli
