// Power from a pilot, against studies from an independent generator.

#include <algorithm>

#include "power/studies.hpp"
#include "stimforge/power/power.hpp"
#include "stimforge/stats/parallel.hpp"
#include "stimforge/study/behavior_run.hpp"
#include "support/checks.hpp"

namespace stimforge::test {
namespace {

using namespace analysis;
using namespace analysis::power;

/// How often `behavior` finds that the second condition is harder.
double real_power(const World& world, int studies) {
  return mean(map_in_parallel(studies, [&](int study) {
    const Table table = table_of(world.draw(Random(7).stream(study)));
    const Inference found = run_behavior({.tables = {table}, .splits = 1})
                                .typed.performance.breakdown.conditions.levels.at(1)
                                .difference;
    return found.p < 0.05 && found.value > 0 ? 1.0 : 0.0;
  }));
}

Basis basis_of(const Findings& found, const std::string& name) {
  return std::ranges::find(found.sds, name, &Quantity::name)->basis;
}

TEST_CASE("a large pilot predicts the power that behavior really has") {
  const World source{300, {.observers = 200, .passes = 2}};
  const auto [first, second] = source.true_accuracies();
  Request request{.pilot = {table_of(source.draw(Random(3)))},
                  .stated = Stated{.effect = mean(first) - mean(second)}};
  for (const auto& [world, layout] :
       {std::pair{World{40, {20}}, Layout::crossed},
        {World{100, {.observers = 6, .passes = 2}}, Layout::crossed},
        {World{60, {.observers = 40, .one_condition_each = true}}, Layout::between_observers},
        {World{.photos = 200, .group = {12}, .paired = false}, Layout::between_photos}}) {
    request.observers = {world.group.observers};
    request.photos = {world.photos};
    request.repeats = world.group.passes;
    request.layout = layout;
    const double predicted = run_power(request).typed.designs.at(0).power.value;
    const double real = real_power(world, 1000);
    INFO(layout_names()[static_cast<int>(layout)], ": predicted ", predicted, ", real ", real);
    CHECK(std::abs(predicted - real) < 0.06);
  }
}

TEST_CASE("small pilots show the photos' variances without trial noise, and how uncertain they are") {
  const auto [first, second] = World().true_accuracies();
  Values means;
  Values effects;
  for (std::size_t i = 0; i < first.size(); ++i) {
    means.push_back((first[i] + second[i]) / 2);
    effects.push_back(first[i] - second[i]);
  }
  const double of_means = std::pow(standard_deviation(means), 2);
  const double of_effects = std::pow(standard_deviation(effects), 2);
  // Trial noise is about three times the effects' true variance in the first, and six times in the second.
  for (const calibration::Group group : {calibration::Group{10}, {.observers = 40, .trials = 15}}) {
    std::array<RunningMean, 3> found;
    for (int study = 0; study < 1000; ++study) {
      Random random(study);
      const Components own = measure_pilot(World{60, group}.draw(random), "", "").components[photo];
      found[0].add(own.mean.value / of_means);
      found[1].add(own.effect.value / of_effects);
      Values draws(200);
      std::ranges::generate(draws, [&] { return own.effect.draw(random); });
      found[2].add(quantile(draws, 0.9) >= of_effects ? 1 : 0);
    }
    INFO("estimate over truth ", found[0].value(), " and ", found[1].value(), ", covered ", found[2].value());
    CHECK(std::abs(found[0].value() - 1) < 0.06);
    CHECK(std::abs(found[1].value() - 1) < 0.12);
    CHECK(found[2].value() > 0.87);
  }
}

TEST_CASE("a pilot shows every variance of the population that it came from") {
  const Population truth{{0.8, 0.7}, {{{0.01, 0.02}, {0.005, 0.008}, {0.004, 0.012}}}};
  Trials trials{World{300}.labels(), Texts(300), {}};
  for (const Score& score : Simulation({.repeats = 3}, 300, 300).draw(probit_of(truth), Random(1)).all)
    trials.all.push_back({score.stimulus, 0, score.value > 0, score.observer});
  const Pilot pilot = measure_pilot(trials, "", "");
  for (const Unit unit : units) {
    CAPTURE(unit);
    CHECK(std::abs(pilot.components[unit].mean.value / truth.variances[unit].mean - 1) < 0.25);
    CHECK(std::abs(pilot.components[unit].effect.value / truth.variances[unit].effect - 1) < 0.25);
  }
}

TEST_CASE("power from small pilots is what their follow-ups really have") {
  // Each pilot comes from a world with an effect of its own, and is followed by larger studies there.
  constexpr int worlds = 300;
  const auto rows = map_in_parallel(worlds, [](int number) {
    const double harder_by = Random(number).stream("effect").uniform(-1.2, 1.2);
    const Findings found = run_power({.pilot = {table_of(World{20, {8}, harder_by}.draw(Random(number)))},
                                      .observers = {20},
                                      .photos = {60},
                                      .studies = 100})
                               .typed;
    RunningMean real;
    for (int study = 0; study < 10; ++study) {
      const Trials trials = World{60, {20}, harder_by}.draw(Random(number).stream(study));
      const Inference test = break_down(accuracy_scores(trials, Average::cells), trials.stimuli, 0, 0.5)
                                 .conditions.levels[1]
                                 .difference;
      real.add(test.p < 0.05 && test.value * found.effect.value > 0 ? 1 : 0);
    }
    return std::array{found.designs[0].power.value, found.designs[0].at_estimates.value, real.value()};
  });
  // Those in which the pilot's estimates promise enough power.
  std::array<RunningMean, 3> promising;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size() && row[1] >= 0.8; ++i) promising.at(i).add(row.at(i));
  }
  const auto& averaged = promising[0];
  const auto& at_estimates = promising[1];
  const auto& real = promising[2];
  INFO(real.count(), " pilots: averaged ", averaged.value(), ", at the estimates ", at_estimates.value(),
       ", real ", real.value());
  CHECK(std::abs(averaged.value() - real.value()) < 0.06);
  CHECK(at_estimates.value() > real.value() + 0.06);
}

TEST_CASE("no design makes up for a pilot whose effect may run the other way") {
  const Findings found = run_power({.pilot = {table_of(World{20, {8}, 0.1}.draw(Random(2)))},
                                    .observers = {60},
                                    .photos = {200},
                                    .studies = 300})
                             .typed;
  const double p = found.pilot.value_or(Pilot()).effect.p;
  REQUIRE(p > 0.2);
  CHECK(found.designs[0].power.value < 1 - p / 2);
  check_mentions(found.notes.at(0), {"may run the other way", "smallest effect"});
}

TEST_CASE("what a pilot cannot show is assumed, and is said to be") {
  const auto plan = [](const World& world, const Stated& stated = {}, const Texts& where = {}) {
    return run_power({.pilot = {table_of(world.draw(Random(0)))},
                      .reading = {.where = where},
                      .stated = stated,
                      .observers = {8},
                      .photos = {20},
                      .studies = 100})
        .typed;
  };
  const Findings monkeys = plan({60, calibration::monkeys}, {.sd = {{"observer", 0.03}}});
  CHECK(basis_of(monkeys, "photo_effect") == Basis::pilot);
  CHECK(basis_of(monkeys, "meeting_effect") == Basis::pilot);
  CHECK(basis_of(monkeys, "observer") == Basis::stated);
  CHECK(basis_of(monkeys, "observer_effect") == Basis::assumed);
  check_mentions(monkeys.notes.back(), {"cannot show", "observer_effect"});
  CHECK(monkeys.procedure.distractors == 9);
  CHECK(monkeys.procedure.distractor_order == DistractorOrder::random);

  CHECK(basis_of(plan({60, {.observers = 1, .passes = 4}}), "photo_effect") == Basis::pilot);
  CHECK(basis_of(plan({60, {1}}), "photo_effect") == Basis::assumed);

  const Findings groups = plan({60, {.observers = 12, .one_condition_each = true}});
  CHECK(groups.procedure.layout == Layout::between_observers);
  CHECK(basis_of(groups, "observer") == Basis::pilot);
  CHECK(basis_of(groups, "observer_effect") == Basis::assumed);
  CHECK(plan({.group = {8}, .paired = false}).procedure.layout == Layout::between_photos);

  const Findings baseline_only = plan({60, {8}}, {.effect = 0.1}, {"condition=c0"});
  CHECK(baseline_only.procedure.layout == Layout::crossed);
  CHECK(basis_of(baseline_only, "photo") == Basis::pilot);
  CHECK(basis_of(baseline_only, "photo_effect") == Basis::assumed);
  check_mentions(error_of([&] { plan({60, {8}}, {}, {"condition=c0"}); }), {"only the condition 'c0'"});
}

TEST_CASE("a pilot's conditions are chosen by name") {
  const Labels labels = calibration::make_labels({30, 3});
  const Trials trials = calibration::draw_trials(
      labels, calibration::plus(Values(labels.size()), {2, 2, -2}, labels.condition), {10}, Random(0));
  check_mentions(error_of([&] { measure_pilot(trials, "", ""); }), {"c0, c1, c2"});
  check_mentions(error_of([&] { measure_pilot(trials, "", "c0"); }), {"is the baseline"});
  check_mentions(error_of([&] { measure_pilot(trials, "", "c3"); }), {"unknown condition"});
  const Pilot pilot = measure_pilot(trials, "c2", "c1");
  CHECK(pilot.trials == 600);
  CHECK(pilot.effect.high < -0.3);
}

TEST_CASE("a one-back task is no pilot") {
  Trials trials = World{20, {6}}.draw(Random(0));
  trials.one_back["p01"]["full"] = {};
  check_mentions(error_of([&] { measure_pilot(trials, "", ""); }), {"one-back"});
}

TEST_CASE("a pilot without errors gives no effect, but can be given one") {
  Trials trials = World{20, {6}}.draw(Random(0));
  for (Trial& trial : trials.all) trial.correct = true;
  Request request{.pilot = {table_of(trials)}, .observers = {10}, .photos = {40}, .studies = 100};
  check_mentions(error_of([&] { run_power(request); }), {"state an effect"});
  request.stated.effect = 0.1;
  CHECK(run_power(request).typed.designs[0].power.value > 0.9);
}

}  // namespace
}  // namespace stimforge::test
