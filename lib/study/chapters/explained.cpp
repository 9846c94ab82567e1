#include <algorithm>

#include "stimforge/stats/parallel.hpp"
#include "stimforge/study/chapters/chapters.hpp"
#include "stimforge/study/set_features.hpp"

namespace stimforge::analysis {
namespace {

constexpr double bar_height = 8.6;

/// Something that is tried as an explanation.
struct Candidate {
  std::string name;
  std::vector<Values> columns;
  /// Null for a property of the stimuli.
  const System* system = nullptr;

  /// The energies of single bands and orientations are too many to draw.
  [[nodiscard]] bool is_drawn() const { return system != nullptr || !name.starts_with("energy_"); }
};

std::vector<Candidate> low_level_candidates(const Measurements& measured) {
  std::vector<Candidate> candidates;
  if (!measured.low_level) return candidates;
  const Array& array = *measured.low_level;
  for (const std::string& name : array.coordinate(feature_coordinate)->values)
    candidates.push_back({name, {feature_column(array, name)}});
  return candidates;
}

std::vector<Candidate> candidates_of(const Chapter& chapter) {
  std::vector<Candidate> candidates = low_level_candidates(chapter.measured);
  if (chapter.explains_pair)
    candidates.insert(candidates.begin(), {"category", chapter.labels.category.indicators()});
  for (const System* system : chapter.scored) {
    if (chapter.first == nullptr || system == chapter.first ||
        (system == chapter.second && chapter.explains_pair))
      continue;
    candidates.push_back({system->name, {system->signature.accuracy}, system});
  }
  return candidates;
}

struct Outcome {
  Estimate drawn;
  Fields fields;
};

Outcome explain_pair(const Chapter& chapter, const Candidate& candidate, const Level& level) {
  const Control control{candidate.columns,
                        candidate.system != nullptr ? reliability(candidate.system->signature, level) : 1};
  const ExplainedVariance result = explained_variance(chapter.first->signature, chapter.second->signature,
                                                      control, level, chapter.resampling());
  return {
      chapter.study.comparison.corrected ? result.corrected_fraction : result.fraction,
      Fields{{"r", result.r}, {"partial_r", result.partial_r}} +
          chapter.estimate_fields("explained", result.fraction) +
          chapter.estimate_fields("corrected", result.corrected_fraction) +
          Fields{{"null_low", result.null.low}, {"null_high", result.null.high}, {"null_p", result.null_p}}};
}

Outcome explain_one(const Chapter& chapter, const System& explained, const Candidate& candidate,
                    const Level& level) {
  const Signature plain{candidate.columns.front(), {}};
  const SharedVariance result =
      varies({candidate.columns}, level)
          ? shared_variance(explained.signature,
                            candidate.system != nullptr ? candidate.system->signature : plain, level,
                            chapter.resampling())
          : SharedVariance();
  return {chapter.study.comparison.corrected ? result.corrected : result.raw,
          Fields{{"r", result.r}, {"p", result.p}} + chapter.estimate_fields("explained", result.raw) +
              chapter.estimate_fields("corrected", result.corrected)};
}

class Bars {
 public:
  Bars(std::string title, std::string note, const std::string& axis)
      : panel{.title = std::move(title),
              .note = std::move(note),
              .x = {.title = axis, .shown = {0, 0.1}, .allowed = {-1, 1.5}},
              .width = 122,
              .height = 0} {}

  void add(const Series& kind, const std::string& name, double value, Range error = {}) {
    auto series = std::ranges::find(panel.series, kind.name, &Series::name);
    if (series == panel.series.end()) series = panel.series.insert(series, kind);
    series->marks.push_back({.x = value,
                             .y = 1.0 * panel.y.categories.size(),
                             .label = name,
                             .x_error = error,
                             .note = std::abs(value) < 0.001 ? "0.000" : readable(value)});
    panel.y.categories.push_back(name);
    panel.height += bar_height;
  }

  Panel panel;
};

Series kind_of(const Candidate& candidate) {
  if (candidate.system == nullptr) return {"stimulus feature", Style::bars, colors::pale_blue};
  const System& system = *candidate.system;
  return {system.trials      ? "observers"
          : system.responses ? "recording"
                             : "decoded model",
          Style::bars, color_of(system)};
}

}  // namespace

Section explained_section(const Chapter& chapter, const std::vector<NeuralExtrapolation>& extrapolations) {
  Section section{"Explained variance", {feature_examples(chapter)}};
  const std::vector<Candidate> candidates = candidates_of(chapter);
  if (chapter.scored.empty() || candidates.empty()) return section;
  const System& reference = chapter.first != nullptr ? *chapter.first : *chapter.scored.front();
  const bool corrected = chapter.study.comparison.corrected;
  const std::string subject = chapter.explains_pair ? fmt::format("the variance that {} and {} share",
                                                                  reference.name, chapter.second->name)
                                                    : "the variance in the accuracy of " + reference.name;
  Figure figure{"explained", "What explains " + subject,
                fmt::format("{}{}; error bars are {}. A feature with the same mean in every condition is "
                            "undefined at that level. After Figure 7B and C of Djambazovska et al.",
                            chapter.explains_pair ? "One minus the ratio of the squared partial correlation "
                                                    "to the squared correlation, which can be negative"
                                                  : "The squared correlation with each",
                            corrected ? ", corrected for noise" : "", chapter.error_bar_meaning())};
  ResultTable table{"explained", "What explains " + subject};
  for (const NamedLevel& level : chapter.levels) {
    const auto explain = [&](int i) {
      return chapter.explains_pair ? explain_pair(chapter, candidates[i], level.level)
                                   : explain_one(chapter, reference, candidates[i], level.level);
    };
    const std::vector<Outcome> outcomes = map_in_parallel(candidates.size(), explain, chapter.progress);
    const SharedVariance shared =
        chapter.explains_pair ? shared_variance(reference.signature, chapter.second->signature, level.level)
                              : SharedVariance();
    Bars bars(level.title(),
              chapter.explains_pair
                  ? fmt::format("Shared variance {}; noise-corrected {}", readable(shared.raw.value),
                                readable(shared.corrected.value))
                  : "",
              chapter.explains_pair ? "Fraction of shared variance explained"
                                    : "Variance shared with " + reference.name);
    if (!chapter.explains_pair) bars.panel.x.allowed.low = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const Candidate& candidate = candidates[i];
      table.sheet.add(
          Fields{{"by", candidate.name}, {"kind", kind_of(candidate).name}, {"level", level.name}} +
          outcomes[i].fields);
      if (candidate.is_drawn())
        bars.add(kind_of(candidate), candidate.name, outcomes[i].drawn.value,
                 chapter.error_bar(outcomes[i].drawn));
      for (const NeuralExtrapolation& more : extrapolations) {
        if (corrected || candidate.system == nullptr || more.system != candidate.name ||
            more.level != level.name)
          continue;
        bars.add({"recording, extrapolated", Style::hollow_bars, colors::purple},
                 more.system + ", " + more.given, more.fraction);
      }
    }
    figure.panels.push_back(std::move(bars.panel));
  }
  section.figures.push_back(std::move(figure));
  section.tables.push_back(std::move(table));
  return section;
}

}  // namespace stimforge::analysis
