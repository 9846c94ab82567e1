#pragma once

#include "stimforge/imageset/store/manifest.hpp"
#include "stimforge/report/report.hpp"
#include "stimforge/study/readouts.hpp"

namespace stimforge::analysis {

/// What was measured of one entry of a study. A model's features are not kept, so that any number of models
/// fit in memory.
struct System {
  std::string name;
  bool simulated = false;
  /// Of a model, if the study names one.
  std::string architecture = {};
  std::optional<Trials> trials = {};
  std::optional<Responses> responses = {};
  /// As given, and after projection or the choice of sites.
  std::size_t features = 0;
  std::size_t features_used = 0;
  std::optional<Decoding> decoding = {};
  /// Empty for features when the decoder is off.
  Signature signature = {};
  std::optional<Transfer> transfer = {};
  std::vector<TransferCell> sweep = {};
  std::optional<Alignment> alignment = {};

  [[nodiscard]] bool is_model() const { return !trials && !responses; }
  [[nodiscard]] bool is_two_choice() const { return !trials || trials->two_choice; }
  [[nodiscard]] bool has_signature() const { return !signature.accuracy.empty(); }
};

/// Everything that a study's chapters are made from.
struct Measurements {
  Study study;
  std::optional<Imageset> set = {};
  LabelTable table = {};
  std::optional<Array> low_level = {};
  std::optional<Decoder> decoder = {};
  std::vector<Partition> transfer_splits = {};
  std::vector<System> systems = {};

  [[nodiscard]] const Labels& labels() const { return table.labels; }
  [[nodiscard]] Random random(std::string_view purpose) const { return Random(study.seed).stream(purpose); }
  /// Or null.
  [[nodiscard]] const System* find(const std::string& name) const;
};

/// Reads the study's data, and decodes each recording and model.
Measurements measure_study(Study study, const Progress& progress = {});

}  // namespace stimforge::analysis
