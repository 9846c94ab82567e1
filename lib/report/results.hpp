#pragma once

#include "stimforge/report/report.hpp"

namespace stimforge::analysis {

/// The tables of a report that have any rows.
Sheets tables_of(const Report& report);

/// summary.json, and NAME.csv for each table in the folder `tables_within`.
Files result_files(const Results& results, const std::string& tables_within = {});

}  // namespace stimforge::analysis
