#pragma once

#include "stimforge/imageset/store/manifest.hpp"
#include "stimforge/report/results.hpp"

namespace stimforge::analysis {

/// Throws if the report could not be written into `folder`; see check_results_folder.
void check_report_folder(const Path& folder, const std::string& command, const std::vector<Path>& inputs);

/// What summary.json holds, besides the seed and the version.
struct ReportSummary {
  Fields fields;
  std::vector<std::pair<std::string, Sheet>> lists;
};

/// The report's tables, and its summary.
Results report_results(const Report& report, ReportSummary summary, std::uint64_t seed);

/// The page with its figures, the tables of `results`, and summary.json. Its thumbnails come from `set`,
/// which may be null.
Files finished_report(Report report, const Imageset* set, const Results& results);

}  // namespace stimforge::analysis
