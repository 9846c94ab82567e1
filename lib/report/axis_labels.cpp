#include "stimforge/report/axis_labels.hpp"

#include <algorithm>
#include <numbers>
#include <ranges>

#include "stimforge/report/colors.hpp"

namespace stimforge::analysis {
namespace {

using Anchor = Lettering::Anchor;

constexpr double longest_label_line = 190;
constexpr double longest_slanted = 130;
constexpr std::size_t most_level_lines = 3;
constexpr double leading = 7.4;
constexpr double clearance = 4.5;

double block_height(std::size_t lines) { return lines * leading + (lines > 1 ? 2.6 : 0.6); }

}  // namespace

double name_pitch(const AxisScale& scale) {
  std::size_t lines = 1;
  for (const Tick& tick : scale.ticks())
    lines = std::max(lines, wrap_text(tick.label, longest_label_line).size());
  return block_height(lines);
}

AxisLabels::AxisLabels(const Axis& axis, const AxisScale& scale, double length, Side side) : side_(side) {
  const bool named = !axis.categories.empty();
  for (const Tick& tick : scale.ticks()) {
    const double share = scale.share(tick.value);
    const double home = length * (named || side == Side::below ? share : 1 - share);
    if (named || !tick.label.empty())
      labels_.push_back({wrap_text(tick.label, longest_label_line), home, home});
  }
  if (named && side == Side::below) choose_turn(scale, length / labels_.size());
  if (named) {
    spread(length);
  } else {
    thin();
  }
  measure(length);
}

void AxisLabels::choose_turn(const AxisScale& scale, double slot) {
  // A lone name may overhang a little.
  const double room = labels_.size() == 1 ? slot + 16 : slot - 3;
  std::vector<Label> level = labels_;
  for (std::size_t i = 0; i < level.size(); ++i) {
    const std::string& name = scale.ticks()[i].label;
    level[i].lines = wrap_text(name, room);
    if (level[i].lines.size() > most_level_lines || widest_word(name) > room) {
      const bool single = name_pitch(scale) == block_height(1);
      turn_ = single && slot >= slanted_pitch - 1e-6 && widest() <= longest_slanted ? 45 : 90;
      return;
    }
  }
  labels_ = std::move(level);
}

double AxisLabels::widest() const {
  double width = 0;
  for (const Label& label : labels_) width = std::max(width, widest_line(label.lines));
  return width;
}

double AxisLabels::pitch() const {
  if (turn_ == 45) return slanted_pitch;
  if (side_ == Side::below && turn_ == 0) return widest() + 3;
  std::size_t lines = 1;
  for (const Label& label : labels_) lines = std::max(lines, label.lines.size());
  return block_height(lines);
}

/// Only the names of runs of unequal length ever move.
void AxisLabels::spread(double length) {
  const double step = pitch();
  if (labels_.size() < 2 || labels_.size() * step > length + 1e-3) return;
  for (double least = step / 2; Label& label : labels_) {
    label.place = std::max(label.place, least);
    least = label.place + step;
  }
  for (double most = length - step / 2; Label& label : std::views::reverse(labels_)) {
    label.place = std::min(label.place, most);
    most = label.place - step;
  }
}

void AxisLabels::thin() {
  const double step = pitch();
  std::vector<Label> kept;
  for (const Label& label : labels_) {
    if (kept.empty() || std::abs(label.place - kept.back().place) >= step) kept.push_back(label);
  }
  labels_ = std::move(kept);
}

void AxisLabels::measure(double length) {
  for (const Label& label : labels_) {
    const double width = widest_line(label.lines);
    const double height = label.lines.size() * leading;
    const bool level = side_ == Side::below && turn_ == 0;
    const double reach = turn_ == 45 ? width / std::numbers::sqrt2 + 3 : level ? height : width;
    const double half = turn_ == 45 ? 3 : (level ? width : height) / 2;
    depth_ = std::max(depth_, clearance + reach);
    before_ = std::max(before_, (turn_ == 45 ? reach : half) - label.place);
    after_ = std::max(after_, label.place + half - length);
  }
}

void AxisLabels::draw(Canvas& canvas, Spot origin) const {
  const auto spot = [&](double along, double away) {
    if (side_ == Side::below) return Spot{origin.x + along, origin.y + away};
    return Spot{origin.x + (side_ == Side::left ? -away : away), origin.y + along};
  };
  const bool level = side_ == Side::below && turn_ == 0;
  const Lettering lettering{.anchor = level                  ? Anchor::middle
                                      : side_ == Side::right ? Anchor::start
                                                             : Anchor::end,
                            .turn = turn_};
  for (const Label& label : labels_) {
    if (std::abs(label.place - label.home) > 1 && !label.lines.empty())
      canvas.line({spot(label.home, 0.5), spot(label.place, clearance - 1)}, stroke(colors::gray, 0.4));
    for (std::size_t i = 0; i < label.lines.size(); ++i) {
      const double offset = (i - (label.lines.size() - 1) / 2.0) * leading;
      canvas.text(level ? spot(label.place, clearance + (i + 0.4) * leading)
                        : spot(label.place + offset, clearance + (turn_ == 45 ? 1 : 0)),
                  label.lines[i], lettering);
    }
  }
}

}  // namespace stimforge::analysis
