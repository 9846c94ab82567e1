#include <set>

#include <fmt/core.h>

#include "stimforge/core/text.hpp"
#include "stimforge/exports/task.hpp"

namespace stimforge {
namespace {

/// PsychoPy runs a cell in square brackets as Python, and reads words such as None as missing. A space after
/// either prevents that, and our own tables drop it again.
std::string keep_as_text(const std::string& name) {
  static const std::set<std::string> missing = {"None", "NA",   "N/A",  "n/a", "#N/A",
                                                "#NA",  "<NA>", "null", "NULL"};
  return name.starts_with('[') || missing.contains(name) ? name + ' ' : name;
}

}  // namespace

void write_psychopy(const ExportJob& job) {
  const Task task = prepare_task(job);
  task.write_table(job.folder / "trials.csv", task.trials, keep_as_text);
  const auto lists = task.lists();
  for (std::size_t list = 0; lists.size() > 1 && list < lists.size(); ++list)
    task.write_table(job.folder / fmt::format("lists/{}.csv", list + 1), lists[list], keep_as_text);

  std::vector<std::string> settings;
  settings.reserve(task.settings.size());
  for (const auto& [name, value] : task.settings)
    settings.push_back(fmt::format("  \"{}\": {}", name, value));
  write_file(job.folder / "settings.json", fmt::format("{{\n{}\n}}\n", join(settings, ",\n")));
  write_file(job.folder / "experiment.py", experiment_files().at("psychopy_task.py"));
}

}  // namespace stimforge
