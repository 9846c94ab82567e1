#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stimforge/behavior/trial_options.hpp"
#include "stimforge/core/progress.hpp"
#include "stimforge/study/runs.hpp"

// How often a study of each size would find a difference in accuracy between two conditions.

namespace stimforge::analysis::power {

/// Who sees what.
enum class Layout {
  /// An observer sees a photo in both conditions.
  crossed,
  /// An observer sees a photo in one condition, and other observers see it in the other.
  counterbalanced,
  /// Half of the observers are in each condition.
  between_observers,
  /// Half of the photos are in each condition.
  between_photos,
};
const Texts& layout_names();

/// Whether a stimulus's trials take its distractors in turn, or each draws one.
enum class DistractorOrder { balanced, random };
const Texts& distractor_order_names();

/// photo, photo_effect, observer and so on: for photos, observers and their meetings, the SD of true accuracy
/// and then that of the effect.
const Texts& sd_names();

/// What the user takes to be true. Each replaces what a pilot shows.
struct Stated {
  /// In the baseline.
  std::optional<double> accuracy = {};
  /// The baseline's accuracy less the other condition's.
  std::optional<double> effect = {};
  /// By a name among sd_names().
  std::map<std::string, double> sd = {};
};

/// From "name=value" words.
std::map<std::string, double> parse_sds(const Texts& assignments);

struct Request {
  /// A pilot's trials, if there is one.
  std::vector<TableSource> pilot = {};
  TrialOptions reading = {};
  /// The pilot's two conditions: by default `full` or else the first, and the only other one.
  std::string baseline = {};
  std::string condition = {};
  Stated stated = {};

  /// Each combination of these is a design.
  std::vector<int> observers = {5, 8, 12, 20, 30, 50};
  std::vector<int> photos = {15, 30, 60, 120, 240};
  /// These three follow the pilot if they are unset.
  std::optional<Layout> layout = {};
  std::optional<int> distractors = {};
  std::optional<DistractorOrder> distractor_order = {};
  /// How often an observer sees each of their stimuli.
  int repeats = 1;
  /// Of one observer, in the two conditions.
  std::optional<int> most_trials = {};

  double alpha = 0.05;
  double wanted_power = 0.8;
  /// For each design.
  int studies = 1000;
  std::uint64_t seed = 0;
};

/// The tables are `designs`, `assumptions` and, if any design reaches the wanted power, `smallest`. With a
/// `folder`, it also writes them there, with report.html.
Results simulate(Request request, const std::optional<Path>& folder = {}, const Progress& progress = {});

}  // namespace stimforge::analysis::power
