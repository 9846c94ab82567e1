#include "stimforge/report/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "stimforge/core/embedded.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/core/version.hpp"
#include "stimforge/report/svg.hpp"

namespace stimforge {
const EmbeddedFiles& report_files();
}

namespace stimforge::analysis {
namespace {

constexpr std::size_t most_rows_shown = 300;

std::string figure_markup(const Figure& figure, const Pictures& pictures, Files& files) {
  const std::string stem = "figures/" + figure.name;
  files[stem + ".csv"] = figure_numbers(figure).csv();
  const std::string& svg = files[stem + ".svg"] = draw_figure(figure, pictures);
  return fmt::format(
      "<figure id=\"{0}\">{1}<figcaption><b>{2}.</b> {3} <a href=\"figures/{0}.svg\">SVG</a> "
      "<a href=\"figures/{0}.csv\">CSV</a></figcaption></figure>\n",
      escape_markup(figure.name), svg, escape_markup(figure.title), escape_markup(figure.caption));
}

std::string cell_markup(const Field* field) {
  if (field == nullptr) return "<td></td>";
  const bool is_number = std::holds_alternative<double>(field->value);
  return fmt::format("<td{}>{}</td>", is_number ? " class=\"number\"" : "", escape_markup(field->rounded()));
}

std::string table_markup(const ResultTable& table, Files& files) {
  const Sheet& sheet = table.sheet;
  files["tables/" + table.name + ".csv"] = sheet.csv();
  std::string rows = "<tr>";
  for (std::string name : sheet.header()) {
    std::ranges::replace(name, '_', ' ');
    rows += fmt::format("<th>{}</th>", escape_markup(name));
  }
  for (std::size_t row = 0; row < std::min(sheet.rows(), most_rows_shown); ++row) {
    rows += "</tr>\n<tr>";
    for (std::size_t column = 0; column < sheet.header().size(); ++column)
      rows += cell_markup(sheet.cell(row, column));
  }
  const std::string extent = sheet.rows() > most_rows_shown
                                 ? fmt::format(" (the first {} of {} rows)", most_rows_shown, sheet.rows())
                                 : "";
  return fmt::format(
      "<details{}><summary>{}{} <a "
      "href=\"tables/{}.csv\">CSV</a></summary><div><table>{}</tr></table></div></details>\n",
      table.headline ? " open" : "", escape_markup(table.title), extent, escape_markup(table.name), rows);
}

}  // namespace

Files render_report(Report report) {
  Files files;
  std::string contents;
  std::string body;
  if (!report.warning.empty())
    body += fmt::format("<p class=\"warning\">{}</p>\n", escape_markup(report.warning));
  for (const std::string& note : report.notes)
    body += fmt::format("<p class=\"note\">{}</p>\n", escape_markup(note));
  for (std::size_t i = 0; i < report.sections.size(); ++i) {
    Section& section = report.sections[i];
    std::string markup;
    for (Figure& figure : section.figures) {
      figure.footnote = report.warning;
      if (!figure.panels.empty()) markup += figure_markup(figure, report.pictures, files);
    }
    for (const ResultTable& table : section.tables)
      markup += table.sheet.rows() > 0 ? table_markup(table, files) : "";
    if (markup.empty()) continue;
    contents += fmt::format("<a href=\"#section{}\">{}</a>\n", i, escape_markup(section.title));
    body += fmt::format("<section id=\"section{}\"><h2>{}</h2>\n{}</section>\n", i,
                        escape_markup(section.title), markup);
  }
  const EmbeddedFiles& assets = report_files();
  files[std::string(report_page)] =
      fmt::format(fmt::runtime(assets.at("page.html")), fmt::arg("title", escape_markup(report.title)),
                  fmt::arg("style", assets.at("report.css")), fmt::arg("script", assets.at("report.js")),
                  fmt::arg("contents", contents), fmt::arg("body", body), fmt::arg("version", version()),
                  fmt::arg("pictures", escape_markup(join(report.pictures, "\n"))));
  return files;
}

}  // namespace stimforge::analysis
