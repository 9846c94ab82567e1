#include "stimforge/power/pilot.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "stimforge/behavior/scoring.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/stats/distributions.hpp"

// Two trials share no trial noise, so the mean product of pairs of them measures only what they do share: a
// photo, an observer, or both. In a balanced design this gives the components of the analysis of variance.

namespace stimforge::analysis::power {
namespace {

struct Residual {
  int photo;
  int observer;
  int condition;
  /// The outcome, less its condition's mean.
  double value;
};

/// Sums over pairs of different trials: both in the baseline, both in the other condition, and one in each.
struct Pairs {
  std::array<double, 3> products = {};
  std::array<double, 3> counts = {};

  [[nodiscard]] double mean(std::size_t kind) const {
    return counts.at(kind) > 0 ? products.at(kind) / counts.at(kind) : undefined;
  }
  Pairs operator-(const Pairs& other) const {
    Pairs rest = *this;
    for (std::size_t kind = 0; kind < counts.size(); ++kind) {
      rest.products.at(kind) -= other.products.at(kind);
      rest.counts.at(kind) -= other.counts.at(kind);
    }
    return rest;
  }
};

struct Grouped {
  Pairs pairs;
  /// The number of equal groups that these unequal ones are worth.
  double groups = 0;
};

/// The pairs whose trials have the same key.
template <typename Key>
Grouped pairs_sharing(const std::vector<Residual>& trials, const Key& key) {
  struct Sums {
    double count = 0;
    double sum = 0;
    double squares = 0;
  };
  std::map<decltype(key(trials.front())), std::array<Sums, 2>> groups;
  for (const Residual& trial : trials) {
    Sums& sums = groups[key(trial)].at(trial.condition);
    sums = {sums.count + 1, sums.sum + trial.value, sums.squares + trial.value * trial.value};
  }
  Pairs pairs;
  double weights = 0;
  double squared_weights = 0;
  for (const auto& [name, own] : groups) {
    for (const std::size_t condition : {0, 1}) {
      const Sums& sums = own.at(condition);
      pairs.products.at(condition) += (sums.sum * sums.sum - sums.squares) / 2;
      pairs.counts.at(condition) += sums.count * (sums.count - 1) / 2;
    }
    pairs.products[2] += own[0].sum * own[1].sum;
    pairs.counts[2] += own[0].count * own[1].count;
    const double weight = (own[0].count + own[1].count) * (own[0].count + own[1].count - 1);
    weights += weight;
    squared_weights += weight * weight;
  }
  return {pairs, weights > 0 ? weights * weights / squared_weights : 0};
}

/// What is measured of one kind of unit.
struct Moments {
  double within = undefined;
  double across = undefined;
  Pairs pairs = {};
  double groups = 0;
};

template <typename Covariance>
Moments moments(const Pairs& pairs, const Grouped& all, const Covariance& covariance) {
  return {mean(Values{covariance(0), covariance(1)}), covariance(2), pairs, all.groups};
}

/// `noise` is the variance of one trial about its true accuracy.
Components components_of(const Moments& found, double noise) {
  if (std::round(found.groups) < fewest_sampled_observers) return {};
  const double freedom = found.groups - 1;
  // An estimate plus its noise varies as a chi-squared, whose SD is its mean times the root of 2 / freedom.
  const auto component = [&](double value, double inverse_pairs) {
    return Component{value, noise * std::sqrt(inverse_pairs * freedom / 2), freedom};
  };
  const double of_within = 1 / (found.pairs.counts[0] + found.pairs.counts[1]);
  const double of_across = 1 / found.pairs.counts[2];
  const Variances both = Variances::from(found.within, found.across);
  return {component(both.mean, (of_within + of_across) / 4),
          component(both.effect, 4 * (of_within + of_across)), component(found.within, of_within),
          component(found.across, of_across)};
}

void measure_variances(std::vector<Residual> trials, Pilot& pilot) {
  // A lone observer's own easy photos cannot be told from everybody's, and are counted among them.
  if (pilot.observers == 1) {
    for (int i = 0; i < std::ssize(trials); ++i) trials[i].observer = i;
  }
  const Grouped all = pairs_sharing(trials, [](const Residual&) { return 0; });
  const Grouped photos = pairs_sharing(trials, [](const Residual& trial) { return trial.photo; });
  const Grouped observers = pairs_sharing(trials, [](const Residual& trial) { return trial.observer; });
  const Grouped meetings =
      pairs_sharing(trials, [](const Residual& trial) { return std::pair(trial.photo, trial.observer); });
  const Pairs only_photo = photos.pairs - meetings.pairs;
  const Pairs only_observer = observers.pairs - meetings.pairs;
  // These share only the error of the means, which is in all the others too.
  const Pairs neither = all.pairs - photos.pairs - only_observer;

  const std::array found = {
      moments(only_photo, photos, [&](int kind) { return only_photo.mean(kind) - neither.mean(kind); }),
      moments(only_observer, observers,
              [&](int kind) { return only_observer.mean(kind) - neither.mean(kind); }),
      moments(meetings.pairs, meetings, [&](int kind) {
        return meetings.pairs.mean(kind) - only_photo.mean(kind) - only_observer.mean(kind) +
               neither.mean(kind);
      })};
  RunningMean total;
  for (const Residual& trial : trials) total.add(trial.value * trial.value);
  const double shared = std::fmax(found[photo].within, 0) + std::fmax(found[observer].within, 0);
  const double noise = std::max(total.value() - shared, total.value() / 4);
  for (const Unit unit : units) pilot.components[unit] = components_of(found[unit], noise);
  if (pilot.observers == 1) pilot.components[meeting] = {{0}, {0}, {0}, {0}};

  if (pilot.condition.empty()) return;
  if (photos.pairs.counts[2] == 0) pilot.procedure.layout = Layout::between_photos;
  if (observers.pairs.counts[2] == 0 && pilot.observers > 1)
    pilot.procedure.layout = Layout::between_observers;
}

/// Whether trials of one stimulus share a distractor about as often as chance has it, or as seldom as can be.
DistractorOrder distractor_order(const std::vector<Score>& trials, int distractors) {
  const auto pairs = [](double count) { return count * (count - 1) / 2; };
  double found = 0;
  double by_chance = 0;
  double fewest = 0;
  const auto stimulus = [&](std::size_t i) { return trials[i].stimulus; };
  const auto cell = [&](std::size_t i) { return trials[i].cell; };
  for_each_run(0, trials.size(), stimulus, [&](std::size_t first, std::size_t end) {
    for_each_run(first, end, cell, [&](std::size_t from, std::size_t to) { found += pairs(to - from); });
    const int count = static_cast<int>(end - first);
    const int rounds = count / distractors;
    by_chance += pairs(count) / distractors;
    fewest += distractors * pairs(rounds) + count % distractors * rounds;
  });
  return found > (by_chance + fewest) / 2 ? DistractorOrder::random : DistractorOrder::balanced;
}

std::optional<int> other_condition(const Factor& conditions, int baseline, const std::string& name) {
  if (name.empty()) {
    if (conditions.levels() > 2) {
      fail<UsageError>("the pilot has the conditions {}; give the condition to compare with '{}'",
                       join(conditions.names, ", "), conditions.names[baseline]);
    }
    return conditions.levels() == 2 ? std::optional(1 - baseline) : std::nullopt;
  }
  const auto found = conditions.find(name);
  if (!found) throw Error(unknown_name("condition", name, conditions.names));
  if (found == baseline) fail<UsageError>("'{}' is the baseline; give another condition or baseline", name);
  return found;
}

}  // namespace

double Component::draw(Random& random) const {
  if (!defined(value) || freedom == 0) return value;
  return (std::max(value, 0.0) + noise) * freedom / draw_chi_squared(freedom, random) - noise;
}

Pilot measure_pilot(const Trials& trials, const std::string& baseline, const std::string& condition) {
  if (!trials.one_back.empty())
    fail("a one-back task cannot serve as a pilot, since it does not ask what an image shows");
  const Labels& labels = trials.stimuli;
  const int first = baseline_condition(labels, baseline);
  const std::optional<int> second = other_condition(labels.condition, first, condition);
  Scores scores = correctness(trials, Average::cells);
  const auto condition_of = [&](const Score& score) { return labels.condition.codes[score.stimulus]; };
  std::erase_if(scores.all, [&](const Score& score) {
    return condition_of(score) != first && condition_of(score) != second;
  });

  const std::vector<SampleMean> means = condition_means(scores, design_of(labels));
  Pilot pilot{.baseline = labels.condition.names[first],
              .condition = second ? labels.condition.names[*second] : "",
              .trials = static_cast<int>(scores.all.size()),
              .accuracy = means[first].value};
  for (const int compared : {first, second.value_or(first)}) {
    if (means[compared].scores == 0)
      fail("the pilot has no trial in the condition '{}'", labels.condition.names[compared]);
  }
  if (second) pilot.effect = infer({{1, &means[first]}, {-1, &means[*second]}});

  std::vector<RunningMean> plain_means(means.size());
  for (const Score& score : scores.all) plain_means[condition_of(score)].add(score.value);
  std::vector<Residual> residuals;
  std::set<int> observers;
  std::set<int> photos;
  for (const Score& score : scores.all) {
    const int own = condition_of(score);
    residuals.push_back({labels.source.codes[score.stimulus], score.observer, own == first ? 0 : 1,
                         score.value - plain_means[own].value()});
    observers.insert(score.observer);
    photos.insert(residuals.back().photo);
  }
  pilot.observers = static_cast<int>(observers.size());
  pilot.photos = static_cast<int>(photos.size());
  measure_variances(std::move(residuals), pilot);
  if (trials.two_choice) {
    pilot.procedure.distractors = std::max(labels.category.levels() - 1, 1);
    pilot.procedure.distractor_order = distractor_order(scores.all, pilot.procedure.distractors);
  }
  return pilot;
}

}  // namespace stimforge::analysis::power
