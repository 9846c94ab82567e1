#pragma once

#include "stimforge/power/power.hpp"
#include "stimforge/study/finished_report.hpp"

namespace stimforge::analysis::power {

Report page_of(const Findings& findings);
ReportSummary summary_of(const Findings& findings);

}  // namespace stimforge::analysis::power
