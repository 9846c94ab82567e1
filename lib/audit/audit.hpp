#pragma once

#include "stimforge/audit/analyze_set.hpp"
#include "stimforge/audit/findings.hpp"
#include "stimforge/imageset/imageset.hpp"
#include "stimforge/study/runs.hpp"

namespace stimforge::analysis {

/// Looks for confounds and faults in an imageset. It draws and writes nothing.
audit::Findings audit_set(const Imageset& set, const AuditOptions& options = {},
                          const Progress& progress = {});

/// The same for a set that must pass verification, or for plain images, with the tables. With a `folder`, it
/// also writes the report, its tables and summary.json there.
Tabulated<audit::Findings> run_audit(const Path& set, const std::optional<Path>& folder = {},
                                     const AuditOptions& options = {}, const Progress& progress = {});

}  // namespace stimforge::analysis
