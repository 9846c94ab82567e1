#include "stimforge/exports/export.hpp"

#include <fmt/core.h>

#include "stimforge/core/text.hpp"
#include "support/command.hpp"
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

std::string with_default(std::string_view help, const auto& value) {
  return fmt::format("{}; by default {}.", help, value);
}

}  // namespace

Command export_command() {
  return {
      "export",
      "Write a set as a match-to-sample experiment, or for Brain-Score or COCO tools",
      {{"SET", "DIR", "The imageset.", Occurs::required},
       {"--format", "NAME", "One of " + join(export_formats(), ", ") + ".", Occurs::required},
       {"--out", "DIR", "A new or empty folder.", Occurs::required},
       {"--seed", "N",
        with_default("Of the trials' order and sides, and the images' names", ExportOptions().seed)},
       {"--repeats", "N",
        with_default("Trials of each image against each distractor", export_defaults::repeats)},
       {"--lists", "N",
        fmt::format("Sessions to divide the trials into; by default 1, or {} trials each for jspsych.",
                    export_defaults::longest_online_list)},
       {"--choices", "DIR", "Choice images as <category>.png, or another imageset to cut them out of."},
       {"--choice-condition", "NAME", "The condition to cut choice images out of."},
       {"--sample-ms", "N", with_default("How long the sample is shown", export_defaults::sample_ms)},
       {"--delay-ms", "N", with_default("The blank before the choices", export_defaults::delay_ms)},
       {"--jspsych", "DIR", "A node_modules folder to copy jsPsych from, so that the page needs no network."},
       {"--name", "NAME", with_default("The Brain-Score identifier", export_defaults::name)}},
      run};
}

}  // namespace stimforge::cli
