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

/// The columns of a task's tables.
class Rows {
 public:
  /// A trial of several images has only their ids in its row, between spaces.
  enum class Unit { trial, image };
  Rows(const Design& design, Unit unit);

  [[nodiscard]] std::vector<std::string> header() const;
  /// Of a trial, or of one of its images.
  [[nodiscard]] std::vector<std::string> cells(const PlannedTrial& trial, std::size_t image = 0) const;

 private:
  struct Subject;
  struct Column {
    std::string name;
    std::function<std::string(const PlannedTrial&)> of_trial;
    /// In place of `of_trial`. A rest has no such cell.
    std::function<std::string(const Subject&)> of_image = {};
  };
  void add_two_choice_columns();
  void fold_images();

  const Design& design_;
  std::vector<Column> columns_;
};

}  // namespace stimforge
