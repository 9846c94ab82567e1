#include "stimforge/exports/export.hpp"

#include <fmt/core.h>

#include "stimforge/core/text.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

void run_export(const Arguments& arguments) {
  constexpr int most = 1'000'000;
  ExportOptions options{arguments.text("--format")};
  options.seed = arguments.integer("--seed", 0).value_or(options.seed);
  options.task = {.name = arguments.text("--task"),
                  .repeats = arguments.integer("--repeats", 1, most),
                  .lists = arguments.integer("--lists", 1, most),
                  .practice = arguments.integer("--practice", 0, most),
                  .conditions = arguments.list("--conditions"),
                  .sample_ms = arguments.numbers("--sample-ms"),
                  .delay_ms = arguments.numbers("--delay-ms"),
                  .mask_ms = arguments.numbers("--mask-ms"),
                  .soa_ms = arguments.numbers("--soa-ms"),
                  .choices = arguments.text("--choices"),
                  .choice_condition = arguments.text("--choice-condition"),
                  .annotations = arguments.text("--annotations"),
                  .images = arguments.text("--images"),
                  .download = arguments.has("--download")};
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
      "Write a set as an experiment, or for Brain-Score or COCO tools",
      {{"SET", "DIR", "The imageset.", Occurs::required},
       {"--format", "NAME", "One of " + join(export_formats(), ", ") + ".", Occurs::required},
       {"--out", "DIR", "A new or empty folder.", Occurs::required},
       {"--task", "NAME|FILE",
        with_default("One of " + join(builtin_task_names(), ", ") + " (see 'stimforge task'), or a TOML file",
                     export_defaults::task)},
       {"--seed", "N",
        with_default("Of the trials' order and sides, and the images' names", ExportOptions().seed)},
       {"--conditions", "A,B", "Show only these conditions as samples."},
       {"--repeats", "N", "How often each image is shown, against each distractor if there are any."},
       {"--lists", "N",
        fmt::format("Sessions or runs to divide the trials into; for jspsych, by default {} trials each.",
                    export_defaults::longest_online_list)},
       {"--practice", "N", "Trials with feedback before each list, on one source of each category."},
       {"--sample-ms", "A,B", "How long the sample is shown. Several durations make a factor."},
       {"--mask-ms", "A,B", "How long the set's backward masks are shown after it."},
       {"--soa-ms", "A,B", "From the sample's onset to the mask's."},
       {"--delay-ms", "A,B", "The blank before the choices."},
       {"--choices", "DIR|words",
        "Pictures as <category>.png, an imageset to cut them out of, or the categories' names."},
       {"--choice-condition", "NAME", "The condition to cut choices out of."},
       {"--annotations", "PATH", "What a set of format version 1 was made from."},
       {"--images", "DIR", "Its photos, of which unused ones give the choices."},
       {"--download", "", "Fetch those from their coco_url, into --images.", Occurs::as_switch},
       {"--jspsych", "DIR", "A node_modules folder to copy jsPsych from, so that the page needs no network."},
       {"--name", "NAME", with_default("The Brain-Score identifier", export_defaults::name)}},
      run_export};
}

}  // namespace stimforge::cli
