#pragma once

#include "stimforge/core/progress.hpp"
#include "stimforge/decode/labels.hpp"

namespace stimforge::analysis {

/// What a user should know before trusting a decoding: no sources, or a ridge penalty at the end of its grid.
void note_caveats(const Labels& labels, const Progress& progress);
void note_grid_end(const std::string& name, ValueView chosen, const Values& penalties,
                   const Progress& progress);

}  // namespace stimforge::analysis
