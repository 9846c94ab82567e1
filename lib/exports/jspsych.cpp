#include <array>
#include <set>

#include <nlohmann/json.hpp>

#include "stimforge/core/embedded.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/exports/experiment.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge {

/// The files of assets/players/jspsych.
const EmbeddedFiles& jspsych_files();

namespace {

using Json = nlohmann::json;

/// The tags that load jsPsych: from the web, checked against its hash, or from a copy inside the export.
std::string library_tags(const ExportJob& job) {
  std::string tags;
  for (const Json& library : Json::parse(jspsych_files().at("libraries.json"))) {
    const auto text = [&](const char* key) { return library.at(key).get<std::string>(); };
    const std::string file = text("package") + '/' + text("file");
    std::string address =
        fmt::format(R"("https://unpkg.com/{}@{}/{}" integrity="{}" crossorigin="anonymous")", text("package"),
                    text("version"), text("file"), text("integrity"));
    if (!job.options.jspsych.empty()) {
      const std::string hint =
          fmt::format("--jspsych needs the npm package {}@{}", text("package"), text("version"));
      write_file(job.folder / "vendor" / file,
                 with_context(hint, [&] { return read_file(job.options.jspsych / file); }));
      address = fmt::format(R"("vendor/{}")", file);
    }
    tags += file.ends_with(".css") ? fmt::format("<link rel=\"stylesheet\" href={}>\n", address)
                                   : fmt::format("<script src={}></script>\n", address);
  }
  return tags;
}

/// Each photo of credits.csv once. The page leaves out where a photo is used, which would name its category.
std::string credits_json(const Path& table_path) {
  const Table table = Table::read(table_path, {"image_id"});
  std::set<std::array<std::string_view, 3>> credits;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto cell = [&](std::string_view column) { return table.cell(row, table.column(column)); };
    credits.insert({cell("image_id"), cell("license"), cell("source_url")});
  }
  return Json(credits).dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace

void write_jspsych(const ExportJob& job) {
  std::string page(jspsych_files().at("index.html"));
  constexpr std::string_view marker = "<!-- jsPsych -->";
  page.replace(page.find(marker), marker.size(), library_tags(job));

  // The design goes into scripts, since a page opened from a file may not fetch JSON.
  const Experiment experiment = prepare_experiment(job, {export_defaults::longest_online_list});
  write_file(job.folder / "task.js", fmt::format("window.task = {};\n", to_json(experiment)));
  for (std::size_t list = 0; list < experiment.lists; ++list)
    write_list(experiment, list, job.folder / fmt::format("lists/{}.js", list + 1), "window.list = ", ";\n");
  write_file(job.folder / "credits.js",
             fmt::format("window.credits = {};\n", credits_json(job.folder / "credits.csv")));

  for (const auto& [name, content] : jspsych_files()) {
    if (name == "settings.js" || name == "receiver.py")
      write_file(job.folder / name, content);
    else if (name.ends_with(".js") || name.ends_with(".css"))
      write_file(job.folder / "player" / name, content);
  }
  write_file(job.folder / "index.html", page);
}

}  // namespace stimforge
