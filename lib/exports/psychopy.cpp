#include <set>

#include "stimforge/exports/experiment.hpp"
#include "stimforge/exports/lab_players.hpp"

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
  write_json_files(prepare_experiment(job, {.keep_as_text = keep_as_text, .has_list_tables = true}),
                   job.folder);
  write_player(psychopy_files(), job.folder);
}

}  // namespace stimforge
