#pragma once

#include "stimforge/power/pilot.hpp"

namespace stimforge::analysis::power {

enum class Basis { stated, pilot, assumed };
const Texts& basis_names();

/// Joins what is stated, what a pilot shows and what is usual, in that order of preference.
class Assumptions {
 public:
  /// Unless observers are sampled, the accuracies are those of the observers who will be tested. Throws if
  /// no population is as stated.
  Assumptions(Stated stated, std::optional<Pilot> pilot, bool observers_sampled);

  /// With the pilot's estimates taken at face value.
  [[nodiscard]] const Probit& estimate() const { return estimate_; }
  /// A truth that could have given the pilot's results.
  [[nodiscard]] Probit draw(Random random) const { return truth(&random); }
  /// Of an SD, by its place among sd_names().
  [[nodiscard]] Basis basis(std::size_t place) const;
  /// Whether it has any part in the simulation.
  [[nodiscard]] bool uses(std::size_t place) const { return observers_sampled_ || place / 2 != observer; }

 private:
  /// The estimate, if `random` is null.
  [[nodiscard]] Probit truth(Random* random) const;
  [[nodiscard]] Variances variances(Unit unit, const Variances& usual, Random* random) const;
  [[nodiscard]] std::optional<double> stated_variance(std::size_t place) const;
  [[nodiscard]] Components measured(std::size_t unit) const;

  Stated stated_;
  std::optional<Pilot> pilot_;
  bool observers_sampled_;
  std::array<double, 2> accuracy_ = {};
  Population usual_;
  Probit estimate_;
};

}  // namespace stimforge::analysis::power
