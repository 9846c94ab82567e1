#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "stimforge/behavior/trial_options.hpp"
#include "stimforge/core/progress.hpp"
#include "stimforge/io/file.hpp"
#include "stimforge/stats/correlation.hpp"
#include "stimforge/study/runs.hpp"

namespace stimforge::analysis {

struct BehaviorRequest {
  std::vector<TableSource> tables;
  TrialOptions reading = {};
  Average average = Average::cells;
  Correlation correlation = Correlation::pearson;
  int splits = 100;
  std::uint64_t seed = 0;
};

/// What `stimforge behavior` computes. With a `folder`, it also writes the results there.
Results analyze_trials(BehaviorRequest request, const std::optional<Path>& folder = {},
                       const Progress& progress = {});

constexpr int default_decoder_splits = 20;

struct DecodeRequest {
  FeatureSource features;
  FeatureReading reading = {};
  /// By default the features' own table, file or set gives the labels.
  std::optional<TableSource> labels = {};
  LabelOptions labelling = {};
  DecoderOptions decoder = {};
  /// Above 0, more features than this are projected at random. Neural data never are.
  int components = 0;
  /// Takes the features as neural data. An assembly with time bins always is.
  std::optional<RecordingOptions> recording = {};
  /// For the reliability of neural data with repeated trials.
  int splits = default_decoder_splits;
  std::uint64_t seed = 0;
};

/// What `stimforge decode` computes. With a `folder`, it also writes the results there.
Results analyze_features(DecodeRequest request, const std::optional<Path>& folder = {},
                         const Progress& progress = {});

/// Reads the study, and writes into `folder` the report with its figures and tables, summary.json, and each
/// system's own files under systems/NAME. Returns the summary and the tables.
Results run_analyze(const Path& study_file, const Path& folder, const Progress& progress = {});

}  // namespace stimforge::analysis
