#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "stimforge/core/progress.hpp"
#include "stimforge/imageset/plan.hpp"

namespace stimforge {

/// What a run could not make.
struct Failures {
  std::vector<std::string> sources = {};
  /// Those that made nothing.
  std::vector<std::string> conditions = {};

  [[nodiscard]] bool any() const { return !sources.empty() || !conditions.empty(); }
  /// Such as "2 of its sources failed".
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string advice() const;
};

/// The errors of one item. An empty one is a success.
struct ItemFailures {
  /// Of reading its photo.
  std::string of_source = {};
  /// Of each condition that was tried.
  std::vector<std::pair<const Condition*, std::string>> by_condition = {};
};

/// Notes each source that fails, once. A condition's errors wait until it has made something: if it never
/// does, the fault is its own.
class FailureLog {
 public:
  explicit FailureLog(const Progress& progress) : progress_(progress) {}
  void add(const Source& source, const ItemFailures& failures);
  Failures finish();

 private:
  void blame(const std::string& source, const std::string& message);

  const Progress& progress_;
  std::set<std::string> blamed_;
  std::set<const Condition*> working_;
  /// The sources, by condition and message.
  std::map<const Condition*, std::map<std::string, std::set<std::string>>> waiting_;
};

}  // namespace stimforge
