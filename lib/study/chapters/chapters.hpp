#pragma once

#include "stimforge/study/chapters/chapter.hpp"

// The report's sections, in order. One that the study has no data for comes back empty.

namespace stimforge::analysis {

Section overview_section(const Chapter& chapter);

/// Djambazovska et al., Figure 2.
Section signature_section(const Chapter& chapter);
/// Their Figures 3 and 4.
Section condition_section(const Chapter& chapter);
/// Their Figure 5.
Section comparison_section(const Chapter& chapter);
/// Its parts B and D, for a pair of groups of observers.
void add_pool_size(const Chapter& chapter, Section& section);

/// What a recording would explain with more data, at one level.
struct NeuralExtrapolation {
  std::string system;
  std::string level;
  /// Such as "unlimited trials".
  std::string given;
  double fraction;
};
struct NeuralFindings {
  Section section;
  std::vector<NeuralExtrapolation> extrapolations;
};
/// Their Figure 6.
NeuralFindings neural_section(const Chapter& chapter);
/// Their Figure 7A.
Figure feature_examples(const Chapter& chapter);
/// Their Figure 7.
Section explained_section(const Chapter& chapter, const std::vector<NeuralExtrapolation>& extrapolations);

/// I Gusti Bagus et al., Figure 1B and C.
Section transfer_section(const Chapter& chapter);
/// Their Figure 1D.
Section alignment_section(const Chapter& chapter);

}  // namespace stimforge::analysis
