#include <fmt/core.h>

#include "counts.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/report/sheet.hpp"
#include "stimforge/study/decode_run.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

using namespace analysis;

DecoderOptions decoder_options(const Arguments& arguments) {
  DecoderOptions options;
  options.kind = arguments.choice<DecoderKind>("--decoder", decoder_names()).value_or(options.kind);
  options.rule = arguments.choice<Rule>("--rule", rule_names());
  options.cost = arguments.number("--cost");
  options.calibrate = !arguments.has("--uncalibrated");
  if (arguments.has("--penalties")) options.penalties = arguments.numbers("--penalties");
  options.folds = count_of(arguments, "--folds").value_or(options.folds);
  options.repetitions = count_of(arguments, "--repetitions").value_or(options.repetitions);
  return options;
}

std::optional<RecordingOptions> recording_options(const Arguments& arguments) {
  const Texts flags = {"--neural", "--bins", "--window", "--region", "--sites", "--min-reliability"};
  if (std::ranges::none_of(flags, [&](const std::string& flag) { return arguments.has(flag); }))
    return std::nullopt;
  RecordingOptions options{
      .region = arguments.text("--region"),
      .selection = {count_of(arguments, "--sites"), arguments.number("--min-reliability")}};
  if (arguments.has("--bins")) {
    const Values bins = arguments.numbers("--bins", 2);
    options.time = {bins[0], bins[1]};
  }
  if (arguments.has("--window")) options.window = parse_window(arguments.list("--window"));
  return options;
}

void run_decode(const Arguments& arguments) {
  DecodeRequest request{.features = Path(arguments.text("FEATURES")),
                        .reading = {.variable = arguments.text("--variable"),
                                    .ignored = arguments.list("--ignore"),
                                    .kept = arguments.list("--keep"),
                                    .id_column = arguments.text("--id-column"),
                                    .axes = arguments.list("--axes"),
                                    .onset = arguments.text("--onset"),
                                    .where = arguments.all("--where")},
                        .labelling = {parse_column_names(arguments.all("--column"), label_roles()),
                                      arguments.list("--factors"), arguments.has("--independent")},
                        .decoder = decoder_options(arguments),
                        .components = count_of(arguments, "--components").value_or(0),
                        .recording = recording_options(arguments),
                        .splits = count_of(arguments, "--splits").value_or(default_decoder_splits),
                        .seed = static_cast<std::uint64_t>(arguments.integer("--seed", 0).value_or(0))};
  if (arguments.has("--labels")) request.labels = Path(arguments.text("--labels"));
  const DecodingResults found = run_decode(request, arguments.text("--out"), console_progress()).typed;
  say(fmt::format("Two-choice accuracy {} by the {} rule, top-1 {}. Results are in {}",
                  readable(found.performance.accuracy),
                  rule_names()[static_cast<int>(found.options.rule_used())], readable(found.top1),
                  arguments.text("--out")));
}

}  // namespace

Command decode_command() {
  const DecodeRequest usual;
  return {
      "decode",
      "Decode categories from features, pixels or neural responses",
      {{"FEATURES", "PATH",
        "An array (.npy, .mat, .h5, .nc), an NWB file, a table, or an imageset for its pixels.",
        Occurs::required},
       {"--labels", "TABLE",
        "Each stimulus's category, as a table or an imageset; by default FEATURES itself."},
       {"--out", "DIR", "Where to write images.csv, conditions.csv, summary.json and more.",
        Occurs::required},
       {"--column", "ROLE=NAME", "The column for stimulus_id, category, source_id, condition or fold.",
        Occurs::any_number},
       {"--factors", "A,B",
        "Columns of the labels that are variables of the design, besides any factor_NAME."},
       {"--independent", "",
        "Declares that no two stimuli are versions of one photo. Several conditions need this or a "
        "source_id.",
        Occurs::as_switch},
       {"--decoder", "svm|ridge|logistic", "By default a linear SVM with calibrated probabilities."},
       {"--rule", "ratio|hard",
        "From scores to two-choice accuracy; by default ratio if they are probabilities."},
       {"--cost", "C",
        fmt::format(
            "By default the SVM takes one from the spread of the features, and logistic regression {}.",
            default_logistic_cost)},
       {"--uncalibrated", "", "Keeps the SVM's decision values.", Occurs::as_switch},
       {"--penalties", "A,B",
        fmt::format("The grid that ridge chooses from; by default {} to {}.", usual.decoder.penalties.front(),
                    usual.decoder.penalties.back())},
       {"--folds", "N",
        fmt::format("By default {}. A fold column in the labels overrides this.", usual.decoder.folds)},
       {"--repetitions", "N",
        fmt::format("How often the folds are drawn; by default {}.", usual.decoder.repetitions)},
       {"--components", "N",
        "Projects more features than this at random, as the first paper does; by default 0, for never."},
       {"--variable", "NAME",
        "The array to read, in a file that holds several; or an NWB file's table of intervals."},
       {"--ignore", "A,B", "Columns of a table that are not features."},
       {"--keep", "A,B", "Columns that are features, although they look like labels or counts."},
       {"--id-column", "NAME",
        "The column of FEATURES with the stimulus ids, if the labels call it otherwise."},
       {"--where", "COLUMN=VALUE",
        "Keeps the rows of FEATURES that have this value, or with != those that do not.", Occurs::any_number},
       {"--axes", "A,B,C",
        "What each axis of an array is: stimulus, site, repetition or time. A repetition may be NaN."},
       {"--onset", "COLUMN", "When each trial of an NWB file showed its stimulus; by default start_time."},
       {"--neural", "",
        "Rows are trials of a recording: no projection, and split-half reliability. The next five imply it.",
        Occurs::as_switch},
       {"--bins", "START,WIDTH",
        "The third axis is time, and this is its first bin, in ms from stimulus onset."},
       {"--window", "START,END",
        fmt::format("The time to average over, in ms; by default {},{}.", Window().start, Window().end)},
       {"--region", "NAME", "Keeps the sites of an assembly or an NWB file in this region."},
       {"--sites", "N", "Keeps this many of the most reliable sites."},
       {"--min-reliability", "R", "Keeps the sites whose reliability is above this."},
       {"--splits", "N",
        fmt::format("Splits of the trials for a neural decoder's reliability; by default {}.", usual.splits)},
       {"--seed", "N", fmt::format("The random seed; by default {}.", usual.seed)}},
      run_decode};
}

}  // namespace stimforge::cli
