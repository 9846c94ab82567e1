#include <algorithm>

#include "stimforge/study/chapters/chapters.hpp"

namespace stimforge::analysis {
namespace {

constexpr int example_sources = 3;
constexpr int most_example_conditions = 16;

Fields system_fields(const Chapter& chapter, const System& system) {
  std::string made_of = fmt::format("{} features", system.features);
  if (system.features_used != system.features)
    made_of += fmt::format(", projected to {}", system.features_used);
  if (system.responses) made_of = fmt::format("{} of {} sites", system.features_used, system.features);
  if (system.trials)
    made_of =
        fmt::format("{} observers, {} trials", system.trials->observers.size(), system.trials->all.size());
  Fields fields = {{"system", system.name}, {"data", (system.simulated ? "simulated: " : "") + made_of}};
  if (!system.has_signature()) return fields;

  fields =
      fields + Fields{{"measure", chapter.measure_of(system)}, {"accuracy", mean(system.signature.accuracy)}};
  if (system.decoding) fields.emplace_back("top1", mean(system.decoding->top1));
  for (const NamedLevel& level : chapter.levels) {
    if (!system.is_model())
      fields.emplace_back(level.name + "_reliability", reliability(system.signature, level.level));
  }
  return fields;
}

Figure example_figure(const Labels& labels) {
  const int columns = std::min(labels.condition.levels(), most_example_conditions);
  const int rows = std::min(labels.category.levels(), example_sources);
  Panel panel{
      .x = {.categories = {labels.condition.names.begin(), labels.condition.names.begin() + columns}}};
  Series pictures{.name = "stimulus", .style = Style::pictures, .in_legend = false};
  const std::vector<Indices> by_category = labels.category.members();
  for (int row = 0; row < rows; ++row) {
    const int category = row * labels.category.levels() / rows;
    const Indices& members = by_category[category];
    panel.y.categories.push_back(labels.category.names[category]);
    for (int column = 0; column < columns; ++column) {
      const auto shown =
          std::ranges::find(members, column, [&](int stimulus) { return labels.condition.codes[stimulus]; });
      if (shown == members.end()) continue;
      pictures.marks.push_back({.x = 1.0 * column,
                                .y = 1.0 * row,
                                .label = labels.ids[*shown],
                                .color = distinct_color(column),
                                .stimulus = *shown});
    }
  }
  const double side = std::min(450.0 / columns, 60.0);
  panel.width = side * columns;
  panel.height = side * rows;
  panel.series = {pictures};
  return {
      "stimuli",
      "The stimuli",
      fmt::format("Examples from {} stimuli: {} sources of {} categories in {} conditions. Each frame has "
                  "its condition's "
                  "colour in the figures below.",
                  labels.size(), labels.source.levels(), labels.category.levels(), labels.condition.levels()),
      {panel}};
}

}  // namespace

Section overview_section(const Chapter& chapter) {
  Section section{"Overview", {}, {{"systems", "What was analysed", {}, true}}};
  if (chapter.measured.set) section.figures = {example_figure(chapter.labels)};
  for (const System& system : chapter.measured.systems)
    section.tables.front().sheet.add(system_fields(chapter, system));
  return section;
}

}  // namespace stimforge::analysis
