#include <nlohmann/json.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/exports/experiment.hpp"

namespace stimforge {
namespace {

using Json = nlohmann::json;

/// The tags that load jsPsych: from the web, checked against its hash, or from a copy inside the export.
std::string library_tags(const ExportJob& job) {
  std::string tags;
  for (const Json& library : Json::parse(experiment_files().at("jspsych_libraries.json"))) {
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

}  // namespace

void write_jspsych(const ExportJob& job) {
  std::string page(experiment_files().at("jspsych_page.html"));
  constexpr std::string_view marker = "<!-- jsPsych -->\n";
  page.replace(page.find(marker), marker.size(), library_tags(job));

  write_json_files(prepare_experiment(job, {export_defaults::longest_online_list}), job.folder);
}

}  // namespace stimforge
