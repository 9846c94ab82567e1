#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "stimforge/audit/page/page.hpp"
#include "stimforge/audit/page/parts.hpp"
#include "stimforge/report/colors.hpp"

namespace stimforge::analysis::audit {
namespace {

constexpr std::size_t most_findings_shown = 6;
constexpr int most_categories_drawn = 12;
constexpr int most_test_dots = 20;

/// The sources of each category that have the measure, from its least value to its greatest.
std::vector<Indices> ranked_members(const Sample& sample, const Values& values) {
  std::vector<Indices> members = sample.category.members();
  for (Indices& own : members) {
    std::erase_if(own, [&](int i) { return !defined(values[i]); });
    std::ranges::stable_sort(own, {}, [&](int i) { return values[i]; });
  }
  return members;
}

void show(const Survey& survey, const Imageset& set, const Difference& difference, Figure& figure,
          Section& section) {
  const Sample& sample = survey.samples[difference.condition];
  const std::string& name = audited_measures()[difference.measure].name;
  const Values values = column_of(sample.measures, difference.measure);
  const Values& means = difference.means;
  const std::vector<Indices> members = ranked_members(sample, values);
  Indices order = defined_in_both(means, means);
  std::ranges::stable_sort(order, {}, [&](int k) { return means[k]; });
  if (order.size() > most_categories_drawn)
    order.erase(order.begin() + most_categories_drawn / 2, order.end() - most_categories_drawn / 2);

  Series dots{"source", Style::cloud, colors::blue};
  Series centres{"mean", Style::rings, colors::ink};
  for (int place = 0; place < std::ssize(order); ++place) {
    for (int dot = 0; const int i : even_sample(members[order[place]], most_test_dots)) {
      dots.marks.push_back({.x = place + 0.12 * (++dot % 3 - 1),
                            .y = values[i],
                            .label = survey.labels.ids[sample.stimuli[i]],
                            .radius = 1.7,
                            .stimulus = sample.stimuli[i]});
    }
    centres.marks.push_back({.x = 1.0 * place, .y = means[order[place]], .radius = 1.8});
  }
  figure.panels.push_back(
      {.title = sample.condition,
       .note = fmt::format("ε² = {}, {}", readable(difference.explained), readable_p(difference.p)),
       .x = {.categories = pick(sample.category.names, order)},
       .y = {name},
       .series = {dots, centres},
       .width = 122,
       .height = 90});
  if (!difference.flagged) return;

  const int least = members[difference.lowest].front();
  const int greatest = members[difference.highest].back();
  section.cards.push_back(
      card_of(survey, set, pick(sample.stimuli, {least, greatest}),
              fmt::format("{}: {} and {}", name, readable(values[least]), readable(values[greatest]))));
}

}  // namespace

Section category_section(const Findings& findings, const Imageset& set) {
  const CategoryTests& tests = findings.confounds.categories;
  Section section{.title = "Categories",
                  .text =
                      "If a simple feature, such as brightness or size, differs between the categories, "
                      "observers can use it "
                      "in place of the object. Each feature is compared within each condition."};
  if (tests.differences.empty()) return section;
  std::vector<Contrast> contrasts;
  contrasts.reserve(tests.differences.size());
  for (const Difference& difference : tests.differences) {
    contrasts.push_back({difference.condition, difference.measure,
                         difference.is_visible() ? difference.explained : 0, difference.flagged});
  }
  Figure examples{
      "category_features", "The largest differences",
      "Each feature in the condition where category explains most of it. Point at a source to see it. Of "
      "many categories, only the lowest and highest are drawn, and of many sources an even sample."};
  std::set<int> shown;
  for (const int place : tests.ranked) {
    const Difference& difference = tests.differences[place];
    if (shown.size() < most_findings_shown && shown.insert(difference.measure).second)
      show(findings.survey, set, difference, examples, section);
  }
  section.figures = {
      {"category_map",
       "What category explains",
       "The share of each feature's variance among sources that category explains beyond chance (ε²). It is "
       "drawn as 0 where the categories' means are too close to matter.",
       {contrast_map(findings.survey, contrasts, {.title = "ε²", .shown = {0, 1}, .allowed = {0, 1}})}},
      examples};
  return section;
}

Section decoding_section(const Findings& findings) {
  std::vector<Readout> readouts = findings.confounds.decoding.readouts;
  std::erase_if(readouts, [](const Readout& readout) { return !defined(readout.accuracy); });
  std::ranges::stable_sort(readouts, std::greater(), [](const Readout& readout) {
    return std::pair(readout.flagged, readout.accuracy);
  });
  Section section{
      .title = "Decoding",
      .text = "Features that differ little one by one can still give the category away together."};
  if (readouts.empty()) return section;
  Panel panel{.x = {.title = "Two-choice accuracy", .shown = {0.4, 1}, .allowed = {0, 1}},
              .series = {{"shuffled categories, middle 95%", Style::rings, colors::gray},
                         {"decodable", Style::dots, colors::red},
                         {"not clearly decodable", Style::dots, colors::blue}},
              .width = 240,
              .height = 10.0 * readouts.size()};
  for (const Readout& readout : readouts) {
    const double y = panel.y.categories.size();
    const std::string& condition =
        panel.y.categories.emplace_back(findings.survey.samples[readout.condition].condition);
    panel.series[0].marks.push_back(
        {.x = readout.null.mean, .y = y, .x_error = {readout.null.low, readout.null.high}, .radius = 1.5});
    panel.series[readout.flagged ? 1 : 2].marks.push_back({readout.accuracy, y, condition});
  }
  section.figures = {{"decoding",
                      "Category from low-level features alone",
                      "A linear decoder, tested on one source at a time that it was not trained on. Chance "
                      "is 0.5; leaving a "
                      "source out weakens its own category, so small sets score a little lower.",
                      {panel}}};
  return section;
}

Section donor_section(const Findings& findings, const Imageset& set) {
  const DonorTests& tests = findings.confounds.donors;
  Section section{
      .title = "Donors",
      .text =
          "If the sources that share a background tend to be of one category, the background gives it away."};
  if (tests.sharing.empty() || tests.sharing[tests.worst].reused == 0) return section;
  const Sharing& worst = tests.sharing[tests.worst];
  for (const auto& user : worst.users.at(worst.busiest)) {
    if (section.cards.size() < most_findings_shown)
      section.cards.push_back(
          card_of(findings.survey, set, {user.second}, "on the most used donor, " + worst.busiest));
  }
  return section;
}

Section condition_section(const Findings& findings) {
  const Survey& survey = findings.survey;
  Section section{.title = "Conditions",
                  .text =
                      "A manipulation often changes more than it is meant to. Any feature that changes with "
                      "the condition "
                      "could explain an effect of that condition."};
  if (findings.shifts.empty()) return section;
  std::vector<Contrast> contrasts;
  contrasts.reserve(findings.shifts.size());
  for (const Shift& shift : findings.shifts)
    contrasts.push_back(
        {shift.condition, shift.measure, shift.is_visible() ? std::abs(shift.size) : 0, shift.flagged});
  section.figures = {
      {"condition_map",
       "How conditions differ from " + survey.samples[survey.baseline].condition,
       "The difference of the means, in SDs among sources; the table has its sign. It is drawn as 0 where "
       "the "
       "means are too close to matter.",
       {contrast_map(survey, contrasts, {.title = "|d|", .shown = {0, 2}, .allowed = {0, 2}})}}};
  return section;
}

}  // namespace stimforge::analysis::audit
