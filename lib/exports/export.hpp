#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stimforge/core/progress.hpp"
#include "stimforge/io/file.hpp"

namespace stimforge {

namespace export_defaults {
constexpr int repeats = 1;
// The timing of Djambazovska et al.
constexpr int sample_ms = 100;
constexpr int delay_ms = 100;
/// Trials in a list for jspsych: about ten minutes.
constexpr std::size_t longest_online_list = 300;
constexpr const char* name = "stimulus_set";
}  // namespace export_defaults

/// A match-to-sample task. What is unset has its default.
struct TaskOptions {
  /// How often each image meets each distractor.
  std::optional<int> repeats = {};
  /// How many sessions the trials are divided into.
  std::optional<int> lists = {};
  std::optional<int> sample_ms = {};
  std::optional<int> delay_ms = {};
  /// A folder of <category>.png or .jpg, or an imageset to cut objects out of. If empty, the set itself.
  Path choices = {};
  /// The condition to cut objects out of. If empty, one that leaves them as they are.
  std::string choice_condition = {};

  bool operator==(const TaskOptions&) const = default;
};

struct ExportOptions {
  /// One of export_formats().
  std::string format;
  std::uint64_t seed = 0;
  /// For psychopy, jspsych and mworks.
  TaskOptions task = {};
  /// For jspsych: a node_modules folder to copy jsPsych from. If empty, the page loads it from the web.
  Path jspsych = {};
  /// For brainscore: the stimulus set's identifier.
  std::string name = {};
};

std::vector<std::string> export_formats();

/// Writes a finished set in another program's format: the same bytes for the same options, and all of it or
/// nothing that could be run. A folder that is not empty is left untouched, which is an error unless it
/// already holds this very export, or a part of it that a killed run left.
void export_set(const Path& set, const Path& folder, const ExportOptions& options,
                const Progress& progress = {});

}  // namespace stimforge
