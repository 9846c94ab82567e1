#pragma once

#include <span>

#include "stimforge/exports/design/trial_design.hpp"
#include "stimforge/exports/material/material.hpp"
#include "stimforge/exports/task/settings.hpp"

namespace stimforge {

/// A task applied to a set: every trial of every list, in numbers.
struct Design {
  struct Trial {
    /// A run of `showings`. A rest has none.
    std::size_t first = 0;
    std::size_t count = 0;
    bool is_practice = false;
    /// Whether it shows the same stimulus as the trial before.
    bool is_repeat = false;
  };

  Task task;
  Material material;
  Settings settings;
  Random random{0};
  /// A showing's sample is a stimulus and a setting.
  std::vector<Showing> showings = {};
  /// List after list.
  std::vector<Trial> trials = {};
  /// Where each list starts among `trials`, and where the last ends.
  std::vector<std::size_t> list_starts = {};

  [[nodiscard]] std::size_t lists() const { return list_starts.size() - 1; }
  [[nodiscard]] std::span<const Showing> showings_of(const Trial& trial) const {
    return std::span(showings).subspan(trial.first, trial.count);
  }
  [[nodiscard]] std::size_t stimulus_index(const Showing& showing) const {
    return showing.sample / settings.all.size();
  }
  [[nodiscard]] const Material::Stimulus& stimulus(const Showing& showing) const {
    return material.stimuli[stimulus_index(showing)];
  }
  [[nodiscard]] const Setting& setting(const Showing& showing) const {
    return settings.all[showing.sample % settings.all.size()];
  }
  /// The set's and the task's, each beginning with factor_.
  [[nodiscard]] std::vector<std::string> factor_columns() const;
  /// Its level of each of those.
  [[nodiscard]] std::vector<std::string> levels(const Showing& showing) const;
  /// What it shares with its block, by the task's `group_by`.
  [[nodiscard]] std::vector<std::string> group(const Showing& showing) const;
};

/// `longest_list` applies unless the task says how to divide its trials.
Design make_design(const ExportJob& job, std::optional<std::size_t> longest_list);

}  // namespace stimforge
