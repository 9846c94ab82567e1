#pragma once

#include "stimforge/imageset/plan.hpp"

namespace stimforge {

/// Writes selection.csv, and a page with each source's outline, cut-out and donor. The folder must be empty
/// or hold an earlier contact sheet. A selection.csv there that differs is replaced only by one made from a
/// `passed_selection`. If it has been edited, it must be that very file, or the edits would be lost.
void write_contact_sheet(const Plan& plan, const Path& folder, const Path& passed_selection = {},
                         const Progress& progress = {});

}  // namespace stimforge
