#pragma once

#include <map>
#include <string>

namespace stimforge::analysis {

/// The answers of a one-back task, in which the observer reports that an image is a repeat.
struct Detections {
  int repeats = 0;
  int hits = 0;
  int others = 0;
  int false_alarms = 0;

  void add(bool is_repeat, bool is_reported);
  Detections& operator+=(const Detections& more);

  [[nodiscard]] double hit_rate() const;
  [[nodiscard]] double false_alarm_rate() const;
  /// With half an answer added to each cell (Hautus, 1995), since perfect rates are common.
  [[nodiscard]] double dprime() const;
};

/// By observer, then by condition. It is empty for other tasks.
using OneBack = std::map<std::string, std::map<std::string, Detections>>;

Detections pooled(const std::map<std::string, Detections>& by_condition);
Detections pooled(const OneBack& answers);

}  // namespace stimforge::analysis
