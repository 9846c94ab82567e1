#include <algorithm>

#include "stimforge/stats/parallel.hpp"
#include "stimforge/stats/resampling.hpp"
#include "stimforge/study/chapters/chapters.hpp"

namespace stimforge::analysis {
namespace {

constexpr int fewest_models_fitted = 3;
constexpr int fewest_models_resampled = 8;
constexpr int most_models_named = 10;
constexpr int band_bootstraps = 1000;

void add_listed_models(const AlignmentOptions& options, std::vector<Mark>& models) {
  if (options.scores.empty()) return;
  const Table table =
      Table::read(options.scores, expected_columns(options.columns, {"model", "alignment", "accuracy"}));
  const Role model(table, options.columns, "model");
  const Role alignment(table, options.columns, "alignment");
  const Role accuracy(table, options.columns, "accuracy");
  model.require();
  for (std::size_t row = 0; row < table.rows(); ++row)
    models.push_back({alignment.number(row), accuracy.number(row), model.text(row)});
}

/// The middle 95% of the curves fitted to resampled models, along `marks`.
std::vector<Mark> confidence_band(const std::vector<CurvePoint>& points, std::vector<Mark> marks,
                                  const Random& random) {
  if (points.size() < fewest_models_resampled) return {};
  const std::vector<Curve> curves = map_in_parallel(band_bootstraps, [&](int draw) {
    Random stream = random.stream(draw);
    return fit_curve(Form::exponential, pick(points, resample_indices(points.size(), stream)));
  });
  for (Mark& mark : marks) {
    Values heights(curves.size());
    std::ranges::transform(curves, heights.begin(), [&](const Curve& curve) { return curve.at(mark.x); });
    const Spread spread = spread_of(heights);
    mark.y_error = {spread.low, spread.high};
  }
  return marks;
}

void add_fit(const Chapter& chapter, std::vector<Mark> models, const std::string& measure, Section& section) {
  Values x;
  Values y;
  std::vector<CurvePoint> points;
  points.reserve(models.size());
  for (const Mark& model : models) points.push_back({x.emplace_back(model.x), y.emplace_back(model.y)});
  if (models.size() <= most_models_named) {
    for (Mark& model : models) model.note = shorten_text(model.label, 80);
  }
  const auto padded = [](const Values& values) {
    const auto [least, greatest] = std::ranges::minmax(values);
    const double margin = (greatest - least) / 20;
    return Range{std::max(least - margin, std::min(least, 0.0)), greatest + margin};
  };
  const Curve curve =
      fit_curve(Form::exponential, points.size() < fewest_models_fitted ? std::vector<CurvePoint>() : points);
  const double r = correlate(x, y);
  const double p = correlation_p(r, x.size());
  const std::vector<Mark> fitted =
      trace([&](double at) { return curve.at(at); }, {std::ranges::min(x), std::ranges::max(x)}, false);
  const Panel panel{
      .title = "Alignment and generalisation",
      .note = fitted.empty() ? "Too few models to fit"
                             : fmt::format("y = {}, R² = {}\nr = {} ({}), {} models", curve.describe(),
                                           readable(curve.r_squared), readable(r), readable_p(p), x.size()),
      .x = {.title = measure, .shown = padded(x)},
      .y = {.title = "Out-of-domain accuracy", .shown = padded(y), .allowed = {0, 1}},
      .series = {{"95% band", Style::ribbon, colors::blue,
                  confidence_band(points, fitted, chapter.measured.random("band"))},
                 {"model", models.size() <= most_models_named ? Style::dots : Style::cloud, colors::gray,
                  models},
                 {"fit", Style::line, colors::blue, fitted}},
      .width = 190,
      .height = 150};
  section.figures.push_back({"alignment",
                             "Do better-aligned models generalise better?",
                             fmt::format("Each point is a model. The curve is a exp(b x), fitted to the "
                                         "accuracies themselves; with {} models or more it has a band from "
                                         "resampling them. After Figure 1D of I Gusti Bagus et al.",
                                         fewest_models_resampled),
                             {panel}});
  ResultTable fit{"alignment_fit", "The fit", {}, true};
  fit.sheet.add(
      Fields{{"models", x.size()}, {"r", r}, {"p", p}, {"spearman", correlate(x, y, Correlation::spearman)}} +
      curve_fields(curve));
  section.tables.push_back(std::move(fit));
}

}  // namespace

Section alignment_section(const Chapter& chapter) {
  const AlignmentOptions& options = chapter.study.alignment;
  const std::string regression = options.predictivity.regression == Regression::pls ? "PLS" : "ridge";
  Section section{
      "Alignment",
      {},
      {{"alignment",
        fmt::format("How well each model predicts the recording ({}), and linear CKA", regression),
        {},
        true}}};
  std::string measure = "Alignment";
  std::vector<Mark> models;
  for (const System& system : chapter.measured.systems) {
    if (!system.alignment) continue;
    const Alignment& alignment = *system.alignment;
    const double r = mean(alignment.by_split);
    Fields row = {{"model", system.name},
                  {"r", r},
                  {"r_sd", standard_deviation(alignment.by_split)},
                  {"ceiling", alignment.ceiling},
                  {"normalized", alignment.normalised},
                  {"cka", alignment.cka}};
    if (system.transfer) {
      // Without repeated trials there is no ceiling, for any model.
      const bool normalised = alignment.ceiling > 0;
      measure = fmt::format("Alignment ({} predictivity, {})", regression, normalised ? "normalised" : "r");
      const Mark model{normalised ? alignment.normalised : r,
                       mean(pick(system.transfer->style_means(), chapter.tested_styles())), system.name};
      row.emplace_back("out_of_domain", model.y);
      if (defined(model.x + model.y)) models.push_back(model);
    }
    section.tables.front().sheet.add(row);
  }
  add_listed_models(options, models);
  if (!models.empty()) add_fit(chapter, std::move(models), measure, section);
  return section;
}

}  // namespace stimforge::analysis
