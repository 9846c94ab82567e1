#pragma once

#include "stimforge/imageset/plan.hpp"

namespace stimforge {

/// Writes selection.csv, and a page with each source's outline, cut-out and donor. The folder must be empty
/// or hold an earlier contact sheet. A selection.csv there that differs is replaced only if it is
/// `passed_selection`, the file that the plan was made from, since its edits would be lost otherwise.
void write_contact_sheet(const Plan& plan, const Path& folder, const Path& passed_selection = {},
                         const Progress& progress = {});

}  // namespace stimforge
