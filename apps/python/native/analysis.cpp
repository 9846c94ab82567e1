#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "arrays.hpp"
#include "interruptible.hpp"
#include "options.hpp"
#include "stimforge/audit/audit.hpp"
#include "stimforge/study/analyze.hpp"
#include "stimforge/study/array_runs.hpp"
#include "stimforge/study/behavior_run.hpp"
#include "stimforge/study/set_features.hpp"
#include "stimforge/study/verified_set.hpp"
#include "tables.hpp"
#include "values.hpp"

namespace stimforge::python {
namespace {

using namespace analysis;

nb::tuple results_of(nb::handle advance, const std::function<Results(const Progress&)>& run) {
  Results results;
  run_interruptibly(advance, [&](const Progress& progress) { results = run(progress); });
  return to_python(results);
}

DecoderOptions decoder_options(const Options& options) {
  DecoderOptions decoder;
  options.choose("decoder", decoder.kind, decoder_names());
  if (analysis::Rule rule{}; options.choose("rule", rule, rule_names())) decoder.rule = rule;
  options.read("cost", decoder.cost);
  options.read("calibrate", decoder.calibrate);
  options.read("penalties", decoder.penalties);
  options.read("folds", decoder.folds);
  options.read("repetitions", decoder.repetitions);
  return decoder;
}

FeatureReading feature_reading(const Options& options) {
  FeatureReading reading;
  options.read("variable", reading.variable);
  options.read("ignore", reading.ignored);
  options.read("keep", reading.kept);
  options.read("id_column", reading.id_column);
  options.read("axes", reading.axes);
  options.read("onset", reading.onset);
  options.read("where", reading.where);
  return reading;
}

std::optional<RecordingOptions> recording_options(const Options& options) {
  RecordingOptions recording;
  bool neural = false;
  options.read("neural", neural);
  neural |= options.read("region", recording.region);
  neural |= options.read("sites", recording.selection.count);
  neural |= options.read("min_reliability", recording.selection.threshold);
  std::pair<double, double> ms;
  if (options.read("bins", ms)) recording.time = {ms.first, ms.second};
  if (options.read("window", ms))
    recording.window = parse_window({fmt::format("{}", ms.first), fmt::format("{}", ms.second)});
  return neural || recording.time || recording.window ? std::optional(recording) : std::nullopt;
}

nb::tuple decode(nb::handle features, const Texts& ids, nb::handle labels, const std::optional<Path>& folder,
                 nb::handle advance, const nb::kwargs& given) {
  const Options options(given);
  DecodeRequest request{.features = {},
                        .reading = feature_reading(options),
                        .labelling = label_options(options),
                        .decoder = decoder_options(options)};
  if (ArrayIn array; nb::try_cast(features, array, false)) {
    request.features = to_array(array, "features", ids);
  } else {
    std::visit([&](auto source) { request.features = std::move(source); }, to_table_source(features));
  }
  if (!labels.is_none()) request.labels = to_table_source(labels);
  options.read("components", request.components);
  options.read("seed", request.seed);
  options.read("splits", request.splits);
  request.recording = recording_options(options);
  return results_of(advance, [&](const Progress& progress) {
    return run_decode(std::move(request), folder, progress).named;
  });
}

nb::tuple behavior(const nb::list& tables, const std::optional<Path>& folder, const nb::kwargs& given) {
  const Options options(given);
  BehaviorRequest request{.tables = {}, .reading = trial_options(options)};
  for (const nb::handle table : tables) request.tables.push_back(to_table_source(table));
  options.choose("average", request.average, average_names());
  options.choose("correlation", request.correlation, correlation_names());
  options.read("splits", request.splits);
  options.read("seed", request.seed);
  return results_of(nb::none(), [&](const Progress& progress) {
    return run_behavior(std::move(request), folder, progress).named;
  });
}

ImageFolderOptions image_folder_options(const Options& options) {
  ImageFolderOptions images;
  options.read("name_pattern", images.name_pattern);
  if (double degrees = 0; options.read("degrees", degrees)) images.degrees = degrees;
  return images;
}

nb::tuple audit(const Path& set, const std::optional<Path>& folder, nb::handle advance,
                const nb::kwargs& given) {
  const Options options(given);
  AuditOptions request;
  options.read("baseline", request.baseline);
  options.read("seed", request.seed);
  request.images = image_folder_options(options);
  return results_of(
      advance, [&](const Progress& progress) { return run_audit(set, folder, request, progress).named; });
}

nb::tuple analyze(const Path& study, const Path& folder, nb::handle advance) {
  return results_of(advance, [&](const Progress& progress) { return run_analyze(study, folder, progress); });
}

nb::dict features(const Path& folder, bool texture, nb::handle advance, const nb::kwargs& given) {
  const ImageFolderOptions images = image_folder_options(Options(given));
  Sheet sheet;
  run_interruptibly(advance, [&](const Progress& progress) {
    const Imageset set = set_or_images(folder, images, progress);
    sheet = feature_sheet(set, low_level_features(set, {texture}, progress));
  });
  return to_python(sheet);
}

/// The mean and the standard deviation over splits, for each condition.
std::tuple<Texts, Values, Values> transfer(const ArrayIn& features, const Texts& ids, nb::handle labels,
                                           const nb::kwargs& given) {
  const Options options(given);
  TransferRequest request{to_table_source(labels), label_options(options)};
  options.read("keep", request.kept);
  options.read("train", request.splits.train);
  options.read("held_out", request.splits.held_out);
  options.read("splits", request.splits.splits);
  options.read("penalties", request.penalties);
  options.read("components", request.components);
  options.read("seed", request.seed);
  TransferSummary result;
  run_interruptibly(nb::none(), [&](const Progress& progress) {
    result = run_transfer(request, to_array(features, "features", ids), progress);
  });
  return {result.conditions, result.accuracy, result.sd};
}

}  // namespace

void bind_analysis(nb::module_& module) {
  using nb::arg;
  module.def("decode", decode, arg("features"), arg("ids"), arg("labels").none(), arg("folder").none(),
             arg("advance").none(), arg("options"));
  module.def("audit", audit, arg("imageset"), arg("folder").none(), arg("advance").none(), arg("options"));
  module.def("behavior", behavior, arg("tables"), arg("folder").none(), arg("options"));
  module.def("transfer", transfer, arg("features"), arg("ids"), arg("labels"), arg("options"));
  module.def("analyze", analyze, arg("study"), arg("folder"), arg("advance").none());
  module.def("features", features, arg("imageset"), arg("texture"), arg("advance").none(), arg("options"));
}

}  // namespace stimforge::python
