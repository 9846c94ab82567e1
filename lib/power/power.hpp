#pragma once

#include "stimforge/power/assumptions.hpp"

namespace stimforge::analysis::power {

/// A share of simulated studies, with the 95% interval of the simulation's error.
struct Rate {
  double value = undefined;
  double low = undefined;
  double high = undefined;
  int studies = 0;
};

struct DesignPower {
  int observers = 0;
  int photos = 0;
  int trials_per_observer = 0;
  /// Of a significant result in the effect's direction, or in either if there is no effect. With a pilot, it
  /// is averaged over the truths that the pilot allows.
  Rate power = {};
  /// With the pilot's estimates taken at face value. Undefined without a pilot.
  Rate at_estimates = {};
  /// Whether it reaches the wanted power, and no design with no more observers and no more photos does.
  bool is_smallest = false;
};

/// A number that the simulation rests on.
struct Quantity {
  std::string name;
  double value = undefined;
  /// The middle 95% of the values that were simulated, if they come from a pilot.
  double low = undefined;
  double high = undefined;
  Basis basis = Basis::assumed;
};

struct Findings {
  std::optional<Pilot> pilot;
  Procedure procedure;
  double alpha = undefined;
  double wanted_power = undefined;
  /// The baseline's, and the baseline's less the other condition's.
  Quantity accuracy = {};
  Quantity effect = {};
  std::vector<Quantity> sds = {};
  /// In order of observers, and then of photos.
  std::vector<DesignPower> designs = {};
  /// In sentences: what was asked, the answer, and what to bear in mind beside it.
  std::string question = {};
  std::string conclusion = {};
  Texts notes = {};
};

/// As `simulate`, with the typed results too.
Tabulated<Findings> run_power(Request request, const std::optional<Path>& folder = {},
                              const Progress& progress = {});

}  // namespace stimforge::analysis::power
