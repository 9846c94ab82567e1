#include "stimforge/exports/experiment.hpp"

namespace stimforge {

void write_psychtoolbox(const ExportJob& job) { write_json_files(prepare_experiment(job), job.folder); }

}  // namespace stimforge
