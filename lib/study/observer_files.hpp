#pragma once

#include "stimforge/behavior/accuracy.hpp"
#include "stimforge/decode/decoder.hpp"
#include "stimforge/report/report.hpp"

// People, animals, neurons and models all get images.csv, conditions.csv and summary.json, so that any can be
// compared with any other.

namespace stimforge::analysis {

/// The names of the files that the two functions below give, for checking a folder before the work.
Texts behavior_file_names(const Trials& trials);
Texts decoding_file_names();

/// `extra` joins the summary.
Files behavior_files(const Trials& trials, const Signature& signature, Average average, Correlation method,
                     const Fields& extra = {});
Files decoding_files(const Labels& labels, const Decoder& decoder, const Decoding& decoding,
                     const Signature& signature, Correlation method, const Fields& extra = {});

}  // namespace stimforge::analysis
