#pragma once

#include "stimforge/decode/decoder.hpp"
#include "stimforge/decode/projection.hpp"
#include "stimforge/study/analyze.hpp"
#include "stimforge/study/feature_files.hpp"
#include "stimforge/study/observer_results.hpp"
#include "stimforge/study/responses.hpp"

namespace stimforge::analysis {

/// Decodes the stimuli's categories. With a `folder`, it also writes the results there.
Tabulated<DecodingResults> run_decode(DecodeRequest request, const std::optional<Path>& folder = {},
                                      const Progress& progress = {});

}  // namespace stimforge::analysis
