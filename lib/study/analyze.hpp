#pragma once

#include "stimforge/study/measurements.hpp"

namespace stimforge::analysis {

/// The report with its figures and tables, summary.json, and each system's own files under systems/NAME.
Files analyze_study(const Study& study, const Progress& progress = {});

/// Reads the study and writes those files into `folder`. Returns the path of the report.
Path run_analyze(const Path& study_file, const Path& folder, const Progress& progress = {});

}  // namespace stimforge::analysis
