#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stimforge/imageset/plan.hpp"

namespace stimforge {

/// The manifest column for SetTargets::digest. Only recipes with a set-wide step have it.
inline constexpr const char* target_column = "target_sha256";

/// What one stimulus adds to the target of its condition's step at `index`.
struct Contribution {
  const Condition* condition;
  std::size_t index;
  Measure measure;
  /// All that decides the measure, besides the recipe's settings.
  std::string causes;
  /// In their place, for a step that takes a gain.
  std::optional<double> fitting_gain = {};
};

/// The targets of a recipe's set-wide steps. Steps that read the same share one, whatever their conditions,
/// and steps of one family share a gain, whatever their parameters. Each is taken over the whole set, so that
/// every shard and every subset of conditions agrees on it.
class SetTargets {
 public:
  /// Finds those that `conditions` need, in one pass over the set for each that waits on another.
  SetTargets(const Plan& plan, const std::vector<const Condition*>& conditions, const Progress& progress);

  [[nodiscard]] const Measure& target(const Condition& condition, std::size_t index) const;
  /// 1 for a step that takes none.
  [[nodiscard]] double gain(const Condition& condition, std::size_t index) const;
  /// Of the gains of the condition's first `steps`, and of all that went into their targets. Empty for none.
  [[nodiscard]] std::string digest(const Condition& condition, std::size_t steps = SIZE_MAX) const;

 private:
  using Use = std::pair<const Condition*, std::size_t>;
  struct Pool {
    std::vector<Use> uses;
    /// Those whose steps come before one of the uses.
    std::set<Pool*> earlier;
    bool is_gain = false;
    bool is_needed = false;
    bool is_known = false;
    MeasureMean sum;
    Measure target;
    std::map<const Condition*, std::vector<std::optional<double>>> fitting_gains;
    double gain = 1;
    std::string digest;
  };
  static void need(Pool& pool);
  static void settle_gain(Pool& pool, const Progress& progress);
  /// They are all gains, or all targets.
  void measure(const Plan& plan, const std::vector<Pool*>& pools, const Progress& progress);

  /// By a step's text, or its family, and its occurrence in the chain.
  std::map<std::pair<std::string, int>, Pool> pools_;
  std::map<Use, Pool*> pool_of_;
};

}  // namespace stimforge
