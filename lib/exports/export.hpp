#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stimforge/core/progress.hpp"
#include "stimforge/io/file.hpp"

namespace stimforge {

class Registry;

namespace export_defaults {
constexpr const char* task = "match";
/// Trials in a list for jspsych: about ten minutes.
constexpr std::size_t longest_online_list = 300;
constexpr const char* name = "stimulus_set";
}  // namespace export_defaults

/// The task, and changes to it. What is unset or empty stays as the task has it.
struct TaskOptions {
  /// One of builtin_task_names(), or a TOML file. If empty, the default.
  std::string name = {};
  /// How often each image is shown, against each distractor if the task has them.
  std::optional<int> repeats = {};
  /// How many sessions or runs the trials are divided into.
  std::optional<int> lists = {};
  /// How many trials with feedback begin each list.
  std::optional<int> practice = {};
  /// The conditions to show as samples.
  std::vector<std::string> conditions = {};
  // Several durations make a factor.
  std::vector<double> sample_ms = {};
  std::vector<double> delay_ms = {};
  std::vector<double> mask_ms = {};
  /// From the sample's onset to the mask's.
  std::vector<double> soa_ms = {};
  /// "words", a folder of <category>.png or .jpg, or an imageset to cut objects out of.
  Path choices = {};
  /// The condition to cut objects out of: of `choices`, or else of the set itself.
  std::string choice_condition = {};
  /// What the set was made from, if it does not record what else its photos show, or has no choice pictures.
  Path annotations = {};
  Path images = {};
  /// Fetch the choices' photos from their coco_url, into `images`.
  bool download = false;

  bool operator==(const TaskOptions&) const = default;
};

struct ExportOptions {
  /// One of export_formats().
  std::string format;
  std::uint64_t seed = 0;
  /// For the formats that are experiments.
  TaskOptions task = {};
  /// For jspsych: a node_modules folder to copy jsPsych from. If empty, the page loads it from the web.
  Path jspsych = {};
  /// For brainscore: the stimulus set's identifier.
  std::string name = {};
  /// Declares the roles of the steps in a set that does not record them. If null, the built-in operators do.
  const Registry* registry = nullptr;
};

std::vector<std::string> export_formats();

std::vector<std::string> builtin_task_names();
/// Its TOML text, to edit.
std::string_view builtin_task(const std::string& name);

/// Writes a finished set in another program's format: the same bytes for the same options, and all of it or
/// nothing that could be run. A folder that is not empty is left untouched, which is an error unless it
/// already holds this very export, or a part of it that a killed run left.
void export_set(const Path& set, const Path& folder, const ExportOptions& options,
                const Progress& progress = {});

}  // namespace stimforge
