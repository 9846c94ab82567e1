#pragma once

#include "stimforge/manipulations/frequency/support/filter.hpp"

namespace stimforge {

enum class Rolloff { butterworth, gaussian, ideal };

struct CutoffOptions : FilterOptions {
  Rolloff shape = Rolloff::butterworth;
  int order = 2;
};

/// A filter whose gain is one half at its cut-offs. A `low` or a `high` of 0 is none.
FrequencyFilter band_filter(const Scene& scene, Frequency low, Frequency high, const CutoffOptions& options,
                            std::optional<double> level);

template <typename Options>
Declaration<Options> declare_cutoff_filter(std::string_view name, std::string_view purpose, auto function) {
  return declare_filter<Options>(name, purpose, function)
      .only_with({"order"}, "shape=butterworth",
                 [](const Options& options, Region) { return options.shape == Rolloff::butterworth; })
      .template choice<Rolloff>("shape", &Options::shape, {"butterworth", "gaussian", "ideal"},
                                "How the gain falls off. A steep fall makes edges ring.")
      .template parameter<int>("order", &Options::order,
                               "The Butterworth gain is 1 / (1 + (f / cutoff)^(2 order)).", {1, 20});
}

inline const Limits cutoff_limits{0.001};

}  // namespace stimforge
