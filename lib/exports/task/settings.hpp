#pragma once

#include "stimforge/exports/task/task.hpp"

namespace stimforge {

/// One combination of the levels of a task's factors.
struct Setting {
  /// The task's, with one value at most in each of their lists.
  std::vector<Task::Screen> screens;
  /// One for each factor.
  std::vector<std::string> levels = {};
};

struct Settings {
  /// Such as sample_ms, mask_soa_ms and mask.
  std::vector<std::string> factors;
  /// Every combination. A task without factors has one.
  std::vector<Setting> all;
};

Settings cross_factors(const Task& task);

}  // namespace stimforge
