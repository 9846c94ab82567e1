#pragma once

#include "stimforge/exports/play/timeline.hpp"

namespace stimforge {

/// A trial with all that is known of it before it is played.
struct PlannedTrial {
  /// Among the design's trials.
  std::size_t index;
  std::size_t list;
  Timeline timeline;
  /// On the run's clock, if it has one.
  std::optional<double> onset_ms;
};

void for_each_trial(const Design& design, std::size_t list, const std::function<void(PlannedTrial&)>& visit);

/// The columns of trials.csv, which depend on the task.
class Rows {
 public:
  explicit Rows(const Design& design);

  [[nodiscard]] std::vector<std::string> header() const;
  /// Of one of the trial's images.
  [[nodiscard]] std::vector<std::string> cells(const PlannedTrial& trial, std::size_t image) const;
  /// With the values of all its images between bars.
  [[nodiscard]] std::vector<std::string> cells(const PlannedTrial& trial) const;

 private:
  struct Subject;
  struct Column {
    std::string name;
    std::function<std::string(const PlannedTrial&)> of_trial;
    /// In place of `of_trial`. A rest has no such cell.
    std::function<std::string(const Subject&)> of_image = {};
  };
  void add_two_choice_columns();

  const Design& design_;
  std::vector<Column> columns_;
};

}  // namespace stimforge
