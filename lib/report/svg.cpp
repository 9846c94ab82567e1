#include "stimforge/report/svg.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "stimforge/report/colors.hpp"
#include "stimforge/report/legend.hpp"

namespace stimforge::analysis {
namespace {

using Anchor = Lettering::Anchor;

constexpr double page_width = 510;
constexpr double page_margin = 3;
constexpr double panel_gap = 8;
constexpr double tick_length = 2.5;
constexpr double longest_label = 100;
constexpr double letter_indent = 11;
const Lettering heading{.bold = true, .size = 7.5};
const Lettering remark{.size = 6.5, .color = "#555555"};

double widest_label(const AxisScale& scale) {
  double width = 0;
  for (const Tick& tick : scale.ticks())
    width = std::max(width, text_width(shorten_text(tick.label, longest_label)));
  return width;
}

/// A panel's axes, headings and the room that they take around its plot area.
class PanelFrame {
 public:
  PanelFrame(const Panel& panel, std::string letter) : area_(panel), letter_(std::move(letter)) {
    x_title_ = wrap_text(panel.x.title, panel.width + 16);
    y_title_ = wrap_text(panel.y.title, panel.height + 16);
    const double x_labels = widest_label(area_.x);
    slanted_ = !panel.x.categories.empty() && x_labels + 0.5 > panel.width / area_.x.ticks().size();
    x_label_depth_ = slanted_ ? x_labels / std::numbers::sqrt2 + 9 : 13;
    left = widest_label(area_.y) + 6 + y_title_.size() * line_height + (y_title_.empty() ? 0 : 2);
    if (slanted_) {
      const Tick& first = area_.x.ticks().front();
      left = std::max(left, text_width(shorten_text(first.label, longest_label)) / std::numbers::sqrt2 + 3 -
                                area_.spot(first.value, 1).x);
    }
    right_ = panel.x.categories.empty() ? 8 : 2;
    if (!panel.color_scale.title.empty()) right_ = 29 + widest_label(area_.color);
    for (const Series& series : panel.series) {
      for (const Mark& mark : series.marks) {
        if (area_.sideways()) right_ = std::max(right_, text_width(mark.note) + 7);
      }
    }
    title_ = wrap_text(panel.title, width() - indent(), heading);
    note_ = wrap_text(panel.note, width() - indent(), remark);
  }

  [[nodiscard]] double width() const { return left + area_.panel.width + right_; }
  [[nodiscard]] double above() const {
    return std::max<std::size_t>(title_.size() + note_.size(), letter_.empty() ? 0 : 1) * line_height + 8;
  }
  [[nodiscard]] double below() const {
    return area_.panel.height + x_label_depth_ + x_title_.size() * line_height + 2;
  }

  /// With its top left corner at the origin, and the plot area `top` below that.
  [[nodiscard]] Canvas draw(double top, const Pictures& pictures) const {
    Canvas canvas;
    double y = line_height / 2;
    canvas.text({0, y}, letter_, {.bold = true, .size = 10});
    for (const auto& [lines, lettering] : {std::pair(&title_, &heading), std::pair(&note_, &remark)}) {
      for (const std::string& line : *lines)
        canvas.text({indent(), std::exchange(y, y + line_height)}, line, *lettering);
    }
    Canvas inside;
    draw_x_axis(inside);
    draw_y_axis(inside);
    area_.draw_marks(inside, pictures);
    if (!area_.panel.color_scale.title.empty()) draw_color_scale(inside);
    canvas.place({left, top}, inside);
    return canvas;
  }

  double left = 0;

 private:
  [[nodiscard]] double indent() const { return letter_.empty() ? 0 : letter_indent; }
  [[nodiscard]] bool is_grid() const {
    return !area_.panel.x.categories.empty() && !area_.panel.y.categories.empty();
  }

  void draw_x_axis(Canvas& canvas) const {
    const Panel& panel = area_.panel;
    const std::string rule = stroke(colors::ink, 0.6);
    if (!is_grid()) canvas.line({{0, panel.height}, {panel.width, panel.height}}, rule);
    for (const Tick& tick : area_.x.ticks()) {
      const double x = area_.spot(tick.value, 1).x;
      if (!is_grid())
        canvas.line({{x, panel.height}, {x, panel.height + tick_length / (tick.label.empty() ? 2 : 1)}},
                    rule);
      canvas.text({x, panel.height + (slanted_ ? 5.5 : 7.5)}, shorten_text(tick.label, longest_label),
                  {.anchor = slanted_ ? Anchor::end : Anchor::middle, .turn = slanted_ ? 45.0 : 0.0});
    }
    // Runs of one category, such as the photos of one class, are set apart.
    const auto& names = panel.x.categories;
    for (std::size_t i = 1; area_.x.ticks().size() < names.size() && i < names.size(); ++i) {
      const double x = area_.spot(i - 0.5, 1).x;
      if (names[i] != names[i - 1])
        canvas.line({{x, panel.height}, {x, panel.height + 2 * tick_length}}, rule);
    }
    for (std::size_t i = 0; i < x_title_.size(); ++i) {
      canvas.text({panel.width / 2, panel.height + x_label_depth_ + (i + 0.5) * line_height}, x_title_[i],
                  {.anchor = Anchor::middle});
    }
  }

  void draw_y_axis(Canvas& canvas) const {
    const Panel& panel = area_.panel;
    const std::string rule = stroke(colors::ink, 0.6);
    const bool numeric = panel.y.categories.empty();
    if (numeric) canvas.line({{0, 0}, {0, panel.height}}, rule);
    if (area_.sideways()) {
      const double zero = area_.spot(area_.x.clamped(0), 0).x;
      canvas.line({{zero, 0}, {zero, panel.height}}, rule);
    }
    for (const Tick& tick : area_.y.ticks()) {
      const double y = area_.spot(1, tick.value).y;
      if (numeric) canvas.line({{-tick_length, y}, {0, y}}, rule);
      canvas.text({-4.5, y}, shorten_text(tick.label, longest_label), {.anchor = Anchor::end});
    }
    for (std::size_t i = 0; i < y_title_.size(); ++i) {
      const double x = -widest_label(area_.y) - 8 - (y_title_.size() - i - 0.5) * line_height;
      canvas.text({x, panel.height / 2}, y_title_[i], {.anchor = Anchor::middle, .turn = 90});
    }
  }

  void draw_color_scale(Canvas& canvas) const {
    constexpr int steps = 48;
    const double x = area_.panel.width + 8;
    const double height = area_.panel.height;
    for (int step = 0; step < steps; ++step) {
      canvas.box({x, height * step / steps}, {x + 6, height * std::min(step + 2, steps) / steps},
                 fill(shade(1 - (step + 0.5) / steps)));
    }
    for (const Tick& tick : area_.color.ticks())
      canvas.text({x + 8, height * (1 - area_.color.share(tick.value))}, tick.label);
    canvas.text({x + 15 + widest_label(area_.color), height / 2}, area_.panel.color_scale.title,
                {.anchor = Anchor::middle, .turn = 90});
  }

  PlotArea area_;
  std::string letter_;
  std::vector<std::string> title_;
  std::vector<std::string> note_;
  std::vector<std::string> x_title_;
  std::vector<std::string> y_title_;
  bool slanted_ = false;
  double x_label_depth_ = 0;
  double right_ = 0;
};

/// Returns the size that the panels take.
Spot draw_panels(Canvas& canvas, const Figure& figure, const Pictures& pictures) {
  const std::vector<std::string> letters = panel_letters(figure);
  std::vector<PanelFrame> frames;
  frames.reserve(letters.size());
  for (std::size_t i = 0; i < letters.size(); ++i) {
    frames.emplace_back(figure.panels[i],
                        figure.panels[i].continues || letters.back() == "A" ? "" : letters[i]);
  }
  Spot size{0, 0};
  for (auto first = frames.begin(), end = first; first != frames.end(); first = end) {
    double taken = 2 * page_margin - panel_gap;
    do {
      taken += panel_gap + (end++)->width();
    } while (end != frames.end() && taken + panel_gap + end->width() <= page_width);

    double above = 0;
    double below = 0;
    for (const PanelFrame& frame : std::span(first, end)) {
      above = std::max(above, frame.above());
      below = std::max(below, frame.below());
    }
    double x = 0;
    for (const PanelFrame& frame : std::span(first, end)) {
      canvas.place({x, size.y}, frame.draw(above, pictures));
      x += frame.width() + panel_gap;
    }
    size = {std::max(size.x, x - panel_gap), size.y + above + below + panel_gap};
  }
  return size;
}

}  // namespace

std::string draw_figure(const Figure& figure, const Pictures& pictures) {
  Canvas content;
  Spot size = draw_panels(content, figure, pictures);
  size.y += draw_legend(content, figure, size);
  for (const std::string& line : wrap_text(figure.footnote, size.x)) {
    content.text({0, size.y}, line, {.color = colors::red});
    size.y += line_height;
  }
  Canvas page;
  page.place({page_margin, page_margin}, content);
  return page.document({size.x + 2 * page_margin, size.y + page_margin}, figure.title);
}

}  // namespace stimforge::analysis
