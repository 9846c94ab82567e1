#include "stimforge/exports/experiment.hpp"
#include "stimforge/exports/lab_players.hpp"

namespace stimforge {

void write_psychtoolbox(const ExportJob& job) {
  write_json_files(prepare_experiment(job), job.folder);
  write_player(psychtoolbox_files(), job.folder);
}

}  // namespace stimforge
