#include "stimforge/behavior/consistency.hpp"
#include "stimforge/behavior/dprime.hpp"
#include "stimforge/behavior/pools.hpp"
#include "stimforge/behavior/scoring.hpp"
#include "stimforge/behavior/trial_tables.hpp"
#include "support/about.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::analysis {
namespace {

using test::about;
using test::check_mentions;
using test::error_of;

Trials trials_from(const std::string& text, const TrialOptions& options = {}) {
  const test::Scratch folder;
  write_file(folder / "trials.csv", text);
  return read_trials({folder / "trials.csv"}, options);
}

/// Chances of being right, around 0.7, whose correlation between two species is `r`.
Values chances(int stimuli, double r, std::uint64_t species) {
  Random common(0);
  Random own(species);
  Values values(stimuli);
  for (double& value : values)
    value = 0.7 + 0.1 * (std::sqrt(r) * common.normal() + std::sqrt(1 - r) * own.normal());
  return values;
}

Trials simulate(const Values& chance, int observers, int passes, std::uint64_t seed) {
  constexpr int categories = 4;
  Trials trials{{Texts(chance.size()),
                 {Texts(categories), {}},
                 {Texts(1), Indices(chance.size())},
                 {Texts(chance.size()), first_indices(chance.size())}},
                Texts(observers),
                {},
                true};
  Random random(seed);
  for (int stimulus = 0; stimulus < std::ssize(chance); ++stimulus) {
    trials.stimuli.category.codes.push_back(stimulus % categories);
    for (int trial = 0; trial < observers * passes; ++trial) {
      trials.all.push_back({stimulus, (stimulus + 1 + trial % 3) % categories,
                            random.uniform() < chance[stimulus], trial / passes});
    }
  }
  std::ranges::sort(trials.all);
  return trials;
}

/// Of the mean of this many trials, for those chances.
double true_reliability(int trials) { return 0.01 / (0.01 + (0.7 * 0.3 - 0.01) / trials); }

const std::string two_choice = "stimulus_id,target,distractor,choice\n";

}  // namespace

TEST_CASE("simulated observers' reliability and shared variance are recovered") {
  const Trials first = simulate(chances(8000, 0.7, 1), 16, 3, 11);
  const Trials second = simulate(chances(8000, 0.7, 2), 32, 3, 12);
  for (const Average average : {Average::trials, Average::cells}) {
    const Signature a = behavioral_signature(first, average, 20, Random(0));
    const Signature b = behavioral_signature(second, average, 20, Random(0));
    const SharedVariance shared = shared_variance(a, b, design_of(first.stimuli));
    const PublishedSharing published = published_sharing(a, b);
    for (const double found : {shared.signal_a, published.reliability_a})
      CHECK(std::abs(found - true_reliability(48)) < 0.02);
    for (const double found : {shared.signal_b, published.reliability_b})
      CHECK(std::abs(found - true_reliability(96)) < 0.02);
    CHECK(std::abs(shared.corrected.value - 0.49) < 0.03);
    CHECK(std::abs(shared_part(published.r_corrected) - 0.49) < 0.03);
  }
}

TEST_CASE("reliability grows with the number of trials as theory says, and ends at that of all") {
  const Trials trials = simulate(chances(4000, 0.7, 1), 16, 3, 11);
  const Signature signature = behavioral_signature(trials, Average::trials, 10, Random(0));
  const auto points =
      reliability_by_trials(trials, signature, Average::trials, Correlation::pearson, Random(0));
  CHECK(points.size() > 4);
  for (const auto& [count, found] : points) CHECK(std::abs(found.mean - true_reliability(count)) < 0.025);
  CHECK(std::abs(points.back().reliability.mean - reliability(signature)) < 1e-12);
}

TEST_CASE("two observers' shared variance is extrapolated to an unlimited pool") {
  const Trials humans = simulate(chances(4000, 0.7, 1), 12, 12, 11);
  const Trials monkeys = simulate(chances(4000, 0.7, 2), 2, 12, 12);
  const PoolOptions options{.draws = 4};
  const auto within = pools_within(humans, {Level()}, options, Random(0)).front();
  const auto against = pools_against(monkeys, behavioral_signature(humans, Average::cells, 4, Random(0)),
                                     {Level()}, options, Random(0))
                           .front();
  const PoolCurves raw = extrapolate_pools(within, against, &PoolPoint::raw, Form::hyperbola);
  MESSAGE("limit ", raw.other.limit(), " of ", 0.49 * true_reliability(144), "; ceiling ",
          within.back().corrected.value);
  CHECK(std::abs(raw.reference.limit() - true_reliability(72)) < 0.04);
  CHECK(std::abs(raw.other.limit() - 0.49 * true_reliability(144)) < 0.04);
  CHECK(std::abs(within.back().corrected.value - 1) < 0.05);
  CHECK(!defined(
      extrapolate_pools({within[4], within[5]}, against, &PoolPoint::raw, Form::hyperbola).other.limit()));
}

TEST_CASE("the true chances get a d' score of 1, and unrelated ones of 0") {
  const Values truth = chances(2000, 0, 1);
  const Trials trials = simulate(truth, 20, 30, 11);
  const DPrimeHalves halves = dprime_halves(trials, 2, Random(0));
  const auto score = [&](const Values& chance) {
    Matrix pairs = Matrix::Map(chance.data(), chance.size(), 1).replicate(1, 4).cwiseMin(0.99);
    for (int row = 0; row < pairs.rows(); ++row) pairs(row, row % 4) = undefined;
    return dprime_scores(pairs, trials.stimuli.category, halves).front();
  };
  CHECK(std::abs(score(truth) - 1) < 0.08);
  CHECK(std::abs(score(chances(2000, 0, 2))) < 0.08);
}

TEST_CASE("an infinite d' is clipped, and the difference of two is undefined") {
  const Factor category{{"a", "b"}, {0, 1}};
  CHECK(dprime_signatures(Matrix{{undefined, 1}, {0.6, undefined}}, category).i1 == Values{5, 5});
  CHECK(!defined(dprime_signatures(Matrix{{undefined, 1}, {0, undefined}}, category).i1[0]));
}

TEST_CASE("error consistency keeps its sign, and matches theory with repeats and with many observers") {
  const std::string header = "observer,stimulus_id,target,choice\n";
  CHECK(error_consistency(trials_from(header + "p,1,a,a\np,2,b,a\nq,1,a,b\nq,2,b,b\n")).kappa == -1);
  CHECK(!defined(error_consistency(trials_from(header + "p,1,a,a\np,2,b,b\nq,1,a,a\nq,2,b,b\n")).kappa));
  CHECK(normalise_consistency(-0.2, 0.4) == 0.5);

  const Values chance = chances(1000, 0, 1);
  const double wanted = std::pow(standard_deviation(chance), 2) / (mean(chance) * (1 - mean(chance)));
  CHECK(std::abs(error_consistency(simulate(chance, 10, 20, 11)).kappa - wanted) < 0.004);
  CHECK(std::abs(error_consistency(simulate(chance, 2 * most_partners + 1, 1, 11)).kappa - wanted) < 0.004);
}

TEST_CASE("missed responses are wrong unless they are skipped") {
  const std::string table = two_choice + "x,a,b,a\nx,a,b,None\nx,a,b,\n,,,space\n";
  CHECK(stimulus_accuracy(trials_from(table))[0] == about(1.0 / 3));
  CHECK(stimulus_accuracy(trials_from(table, {.missed = Missed::skip}))[0] == 1);
  CHECK(trials_from(two_choice + "x,3,4,3.0\nx,3,4,4.0\n").all.back().correct);
  CHECK(trials_from(two_choice + "x,face,none,none\ny,none,face,none\n").missed == 0);
}

TEST_CASE("a missing target never becomes a category") {
  const std::string header = "stimulus_id,condition,target,choice\nx,full,a,a\nx,full,a,NA\n";
  for (const std::string word : {"NA", "nan", "None"}) {
    const std::string table = header + fmt::format("p,practice,{0},a\n", word);
    check_mentions(error_of([&] { trials_from(table); }), {"line 4", word, "missing value"});
    CHECK(trials_from(table, {.excluded_conditions = {"practice"}}).missed == 1);
  }
}

TEST_CASE("instruction rows are skipped when columns are joined") {
  const std::string table =
      "stimulus_id,condition,target,choice\nx,none,none,none\n,,,space\n,full,,space\nNA,NA,NA,NA\n";
  CHECK(trials_from(table, {{{"stimulus_id", "condition+stimulus_id"}}}).stimuli.ids == Texts{"none/x"});
}

TEST_CASE("a copy of a session is refused, but two observers may agree on a few trials") {
  const test::Scratch folder;
  const auto read_twice = [&](const std::string& text) {
    for (const std::string name : {"p1.csv", "p1 (1).csv"}) write_file(folder / name, text);
    return read_trials({folder / "p1.csv", folder / "p1 (1).csv"});
  };
  std::string session = two_choice + "x,a,b,a\n";
  CHECK(read_twice(session).observers.size() == 2);
  for (int i = 0; i < 20; ++i) session += fmt::format("{},a,b,a\n", i);
  for (const std::string& text : {session, "observer," + two_choice + "p,x,a,b,a\n"})
    check_mentions(error_of([&] { read_twice(text); }), {"p1 (1).csv", "copy of", "p1.csv"});
}

TEST_CASE("trials that would give a silent number are refused") {
  const auto error = [](const std::string& text, const TrialOptions& options = {}) {
    return error_of([&] { trials_from(text, options); });
  };
  check_mentions(error(two_choice + "x,a,b,a\nx,b,a,a\n"), {"line 3", "'x'", "target 'b'"});
  check_mentions(error(two_choice + "x,a,b,a\nx,a,,a\n"), {"line 3", "no distractor"});
  check_mentions(error(two_choice + "x,a,a,a\n"), {"line 2", "also the target"});
  check_mentions(error(two_choice), {"trials.csv", "no trials"});
  check_mentions(error("stimulus_id,condition,target,choice\nx,full,a,a\ny,full,b,b\nx,Full,a,a\n"),
                 {"'Full'", "'full'", "letter case"});
  check_mentions(error("stimulus_id,condition,target,choice\nx,full,a,a\ny,full,b,b\nx,blur,a,a\n"),
                 {"line 4", "'blur'", "'full'"});
  check_mentions(error("stimulus_id,target,choice\nx,a,left\ny,b,right\n"), {"trials.csv", "'left'"});
  check_mentions(error("stimulus_id,target,choice\nx,bear,bear\ny,Bear,dog\n"), {"letter case"});
  check_mentions(error(two_choice + "x.jpg,a,b,a\n", {.stimulus_pattern = "(.*)png"}), {"line 2", "x.jpg"});
  check_mentions(error(two_choice + "x,a,b,a\n", {.excluded_conditions = {"al"}}), {"did you mean 'all'"});
}

TEST_CASE("trials join a stimulus table by id, and must agree with it") {
  const LabelTable table =
      read_labels(Table::parse("stimulus_id,category\nz,dog\ny,airplane\nx,dog\n", "set.csv"));
  const auto joined = [&](const std::string& rows) {
    return on_stimuli(trials_from(two_choice + rows), "trials.csv", table);
  };
  const Values accuracy = stimulus_accuracy(joined("x,dog,plane,dog\ny,plane,dog,dog\n"));
  CHECK(!defined(accuracy[0]));
  CHECK(accuracy[1] == 0);
  CHECK(accuracy[2] == 1);
  check_mentions(error_of([&] { joined("w,dog,cat,dog\n"); }), {"trials.csv", "set.csv", "'w'"});
  check_mentions(error_of([&] { joined("y,dog,cat,dog\n"); }), {"'y'", "'airplane'"});
  check_mentions(error_of([&] { joined("x,pug,husky,pug\nz,husky,pug,pug\n"); }),
                 {"'husky' and 'pug'", "'dog'"});
}

}  // namespace stimforge::analysis
