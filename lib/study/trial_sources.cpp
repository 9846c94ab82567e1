#include "stimforge/study/trial_sources.hpp"

#include "stimforge/arrays/read.hpp"
#include "stimforge/behavior/reading/columns.hpp"

namespace stimforge::analysis {

Trials read_trial_sources(std::vector<TableSource> sources, const TrialOptions& options,
                          const Progress& progress) {
  std::vector<Path> files;
  for (const TableSource& source : sources) add_file(files, source);
  // Files alone are read one at a time, and need not all fit in memory.
  if (files.size() == sources.size()) return read_trials(files, options, progress);
  std::vector<Table> tables;
  for (TableSource& source : sources) {
    const Path* path = std::get_if<Path>(&source);
    tables.push_back(path != nullptr
                         ? read_table_or_assembly(*path, expected_trial_columns(options), options.sheet)
                         : std::get<Table>(std::move(source)));
  }
  return read_trials(tables, options, progress);
}

}  // namespace stimforge::analysis
