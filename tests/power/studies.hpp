#pragma once

#include <array>

#include "harness/world.hpp"
#include "stimforge/io/table.hpp"

// Studies from the calibration's world, which shares no code with the simulation in lib/power. Unlike that,
// it has a floor at chance, and distractors that differ in difficulty.

namespace stimforge::test {

struct World {
  int photos = 60;
  calibration::Group group = {};
  /// How much less ease the second condition has.
  double harder_by = 0.4;
  bool paired = true;

  [[nodiscard]] analysis::Labels labels() const {
    analysis::Labels made = calibration::make_labels({photos, 2, paired});
    for (std::size_t i = 0; i < made.size(); ++i) made.ids[i] = "image" + std::to_string(i);
    return made;
  }
  [[nodiscard]] analysis::Values ease(const analysis::Labels& stimuli, const Random& random) const {
    return calibration::plus(calibration::draw_stimulus_ease(stimuli, random), {0.4, 0.4 - harder_by},
                             stimuli.condition);
  }
  [[nodiscard]] analysis::Trials draw(const Random& random) const {
    const analysis::Labels stimuli = labels();
    return calibration::draw_trials(stimuli, ease(stimuli, random), group, random);
  }
  /// The true accuracy of very many photos, in each condition.
  [[nodiscard]] std::array<analysis::Values, 2> true_accuracies() const {
    const analysis::Labels stimuli = calibration::make_labels({50'000, 2});
    const analysis::Values all =
        calibration::expected_accuracy(stimuli, ease(stimuli, Random(1)), calibration::crowd, Random(2));
    const auto members = stimuli.condition.members();
    return {analysis::pick(all, members[0]), analysis::pick(all, members[1])};
  }
};

/// As an experiment would have saved them.
inline Table table_of(const analysis::Trials& trials) {
  std::vector<std::vector<std::string>> rows = {
      {"observer", "stimulus_id", "source_id", "condition", "target", "distractor", "correct"}};
  const analysis::Labels& stimuli = trials.stimuli;
  for (const analysis::Trial& trial : trials.all) {
    rows.push_back({trials.observers[trial.observer], stimuli.ids[trial.stimulus],
                    stimuli.source.name_of(trial.stimulus), stimuli.condition.name_of(trial.stimulus),
                    stimuli.category.name_of(trial.stimulus), stimuli.category.names[trial.distractor],
                    trial.correct ? "1" : "0"});
  }
  return Table::from_rows("pilot", std::move(rows));
}

}  // namespace stimforge::test
