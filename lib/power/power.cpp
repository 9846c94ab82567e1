#include "stimforge/power/power.hpp"

#include <algorithm>

#include "stimforge/behavior/scoring.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/power/page.hpp"
#include "stimforge/power/wording.hpp"
#include "stimforge/report/results_folder.hpp"
#include "stimforge/stats/parallel.hpp"
#include "stimforge/stats/resampling.hpp"
#include "stimforge/study/finished_report.hpp"
#include "stimforge/study/trial_sources.hpp"

namespace stimforge::analysis::power {
namespace {

constexpr const char* command = "power";
/// A design that finds the effect in every one of so many studies gets no more. Those are the slowest.
constexpr int first_studies = 100;
constexpr std::size_t most_sizes = 30;
constexpr double most_trials_in_a_study = 5e6;
constexpr double most_trials_in_all = 2e10;

void put_in_order(Indices& sizes, std::string_view name, int least) {
  for (const int size : sizes) check_count(name, size, least);
  std::ranges::sort(sizes);
  sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
  if (sizes.empty() || sizes.size() > most_sizes)
    fail<UsageError>("give from 1 to {} numbers of {}", most_sizes, name);
}

void check(Request& request) {
  put_in_order(request.observers, "observers", 1);
  put_in_order(request.photos, "photos", 4);
  if (request.observers.front() < fewest_sampled_observers &&
      request.observers.back() >= fewest_sampled_observers) {
    fail<UsageError>(
        "observers: a test of fewer than {0} is about them alone, and a test of {0} or more is about their "
        "population; the two cannot be compared, so plan them in separate runs",
        fewest_sampled_observers);
  }
  check_count("studies", request.studies, first_studies);
  check_count("repeats", request.repeats);
  check_count("distractors", request.distractors.value_or(1));
  for (const auto& [name, share] : {std::pair{"alpha", request.alpha}, {"power", request.wanted_power}}) {
    if (!(share > 0 && share < 1)) fail<UsageError>("{} is {}, but must be between 0 and 1", name, share);
  }
  if (request.pilot.empty() && !(request.baseline + request.condition).empty())
    fail<UsageError>("baseline and condition name a pilot's conditions, but there is no pilot");
}

Procedure procedure_for(const Request& request, const std::optional<Pilot>& pilot) {
  const Procedure usual = pilot ? pilot->procedure : Procedure();
  const Procedure procedure{request.layout.value_or(usual.layout), request.repeats, request.most_trials,
                            request.distractors.value_or(usual.distractors),
                            request.distractor_order.value_or(usual.distractor_order)};
  if (procedure.photos_seen(request.photos.front()) < 2) {
    fail<UsageError>("trials must be at least {}, for an observer to see two photos",
                     2 * procedure.trials_per_photo());
  }
  if (procedure.layout == Layout::between_observers && request.observers.front() < 2)
    fail<UsageError>("the layout between_observers needs at least 2 observers");
  return procedure;
}

std::vector<DesignPower> designs_for(const Request& request, const Procedure& procedure) {
  std::vector<DesignPower> designs;
  double in_all = 0;
  for (const int observers : request.observers) {
    for (const int photos : request.photos) {
      const double each = 1.0 * procedure.photos_seen(photos) * procedure.trials_per_photo();
      if (each * observers > most_trials_in_a_study) {
        fail<UsageError>("{} observers and {} photos make {:.0f} trials, but a design may have {:.0f}",
                         observers, photos, each * observers, most_trials_in_a_study);
      }
      in_all += each * observers * request.studies;
      designs.push_back({observers, photos, static_cast<int>(each)});
    }
  }
  if (in_all > most_trials_in_all) {
    fail<UsageError>(
        "that would simulate {:.3g} billion trials, and the limit is {:.3g}; ask for fewer designs or "
        "studies",
        in_all / 1e9, most_trials_in_all / 1e9);
  }
  return designs;
}

/// The studies take the `truths` in turn. `effect` gives the direction that counts.
Rate rate_of(const Simulation& simulation, std::span<const Probit> truths, double effect,
             const Request& request, const Random& random) {
  Values found;
  for (const int end : {first_studies, request.studies}) {
    const int first = static_cast<int>(found.size());
    found.resize(end);
    in_parallel(end - first, [&](int offset) {
      const int study = first + offset;
      const Inference test =
          simulation.test(simulation.draw(truths[study % truths.size()], random.stream(study)));
      found[study] = static_cast<double>(test.p < request.alpha && test.value * effect >= 0);
    });
    if (std::ranges::count(found, 0) == 0) break;
  }
  const Indices all = first_indices(found.size());
  const SampleMean mean = sample_mean(scores_of(found), all, {Texts(all.size()), all});
  const Inference share = infer_share({{1, &mean}});
  return {share.value, share.low, share.high, static_cast<int>(found.size())};
}

void mark_smallest(std::vector<DesignPower>& designs, double wanted_power) {
  int fewest_photos = std::numeric_limits<int>::max();
  for (DesignPower& design : designs) {
    design.is_smallest = design.power.value >= wanted_power && design.photos < fewest_photos;
    if (design.is_smallest) fewest_photos = design.photos;
  }
}

void add_quantities(const Stated& stated, const Assumptions& assumptions, const std::vector<Probit>& truths,
                    Findings& findings) {
  const Population estimate = population_of(assumptions.estimate());
  std::vector<Population> drawn(truths.size());
  std::ranges::transform(truths, drawn.begin(), population_of);
  const auto quantity = [&](const std::string& name, Basis basis, const auto& measure) {
    Values values(drawn.size());
    std::ranges::transform(drawn, values.begin(), measure);
    const Spread spread = basis == Basis::pilot ? spread_of(values) : Spread();
    return Quantity{name, measure(estimate), spread.low, spread.high, basis};
  };
  const auto basis_of = [](const std::optional<double>& own) { return own ? Basis::stated : Basis::pilot; };
  findings.accuracy =
      quantity("accuracy", basis_of(stated.accuracy), [](const Population& own) { return own.accuracy[0]; });
  findings.accuracy.low = findings.accuracy.high = undefined;
  findings.effect =
      quantity("effect", basis_of(stated.effect), [](const Population& own) { return own.effect(); });
  // The draws would only come near the interval that the report gives.
  if (const auto& pilot = findings.pilot;
      pilot && !stated.effect && pilot->observers >= fewest_sampled_observers)
    findings.effect = {"effect", pilot->effect.value, pilot->effect.low, pilot->effect.high, Basis::pilot};
  for (std::size_t place = 0; place < sd_names().size(); ++place) {
    if (!assumptions.uses(place)) continue;
    findings.sds.push_back(quantity(sd_names()[place], assumptions.basis(place),
                                    [&](const Population& own) { return own.sd(place); }));
  }
}

}  // namespace

Tabulated<Findings> run_power(Request request, const std::optional<Path>& folder, const Progress& progress) {
  check(request);
  std::vector<Path> files;
  for (const TableSource& source : request.pilot) add_file(files, source);
  if (folder) check_report_folder(*folder, command, files);
  std::optional<Pilot> pilot;
  if (!request.pilot.empty()) {
    pilot = measure_pilot(read_trial_sources(std::move(request.pilot), request.reading, progress),
                          request.baseline, request.condition);
  }
  const Assumptions assumptions(request.stated, pilot, request.observers.front() >= fewest_sampled_observers);
  Findings findings{pilot, procedure_for(request, pilot), request.alpha, request.wanted_power};
  findings.designs = designs_for(request, findings.procedure);

  const Random random(request.seed);
  const std::vector<Probit> truths = map_in_parallel(pilot ? request.studies : 1, [&](int study) {
    return assumptions.draw(random.stream("truths").stream(study));
  });
  add_quantities(request.stated, assumptions, truths, findings);
  // A pilot that happens to show no difference at all must not count findings in both directions.
  const double direction = request.stated.effect.value_or(findings.effect.value < 0 ? -1 : 1);
  std::size_t done = 0;
  for (DesignPower& design : findings.designs) {
    progress.advance(done++, findings.designs.size());
    const Simulation simulation(findings.procedure, design.observers, design.photos);
    const Random own = random.stream("studies").stream(design.observers).stream(design.photos);
    design.power = rate_of(simulation, truths, direction, request, own);
    if (pilot)
      design.at_estimates = rate_of(simulation, {&assumptions.estimate(), 1}, direction, request, own);
  }
  progress.advance(done, done);
  mark_smallest(findings.designs, request.wanted_power);
  findings.question = question_of(findings);
  findings.conclusion = conclusion_of(findings);
  findings.notes = notes_on(findings, request.stated);
  for (const std::string& note : findings.notes) progress.note(note);

  Report report = page_of(findings);
  Results results = report_results(report, summary_of(findings), request.seed);
  if (folder)
    write_results(*folder, command, finished_report(std::move(report), nullptr, results), files, progress);
  return {std::move(findings), std::move(results)};
}

Results simulate(Request request, const std::optional<Path>& folder, const Progress& progress) {
  return run_power(std::move(request), folder, progress).named;
}

}  // namespace stimforge::analysis::power
