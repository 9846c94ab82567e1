#pragma once

#include "stimforge/core/progress.hpp"
#include "stimforge/io/file.hpp"

namespace stimforge::analysis {

/// Reads the study, and writes into `folder` the report with its figures and tables, summary.json, and each
/// system's own files under systems/NAME. Returns the path of the report.
Path run_analyze(const Path& study_file, const Path& folder, const Progress& progress = {});

}  // namespace stimforge::analysis
