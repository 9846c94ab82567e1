#pragma once

#include "options.hpp"
#include "stimforge/behavior/trial_options.hpp"
#include "stimforge/decode/labels.hpp"
#include "stimforge/study/runs.hpp"

// Tables between Python and the analyses. All of these need the GIL.

namespace stimforge::python {

/// From a path, or from a name with a list of columns; see `table_source` in _inputs.py.
analysis::TableSource to_table_source(nb::handle source);
/// From the keywords that `trial_options` in _inputs.py makes.
analysis::TrialOptions trial_options(const Options& options);
/// From the keywords `columns`, `factors` and `independent`.
analysis::LabelOptions label_options(const Options& options);

/// A dict of NumPy arrays. Numbers are int64 if all are whole, and otherwise float64 with NaN for gaps.
nb::dict to_python(const analysis::Sheet& sheet);
/// The summary as summary.json has it, and the tables by name.
nb::tuple to_python(const analysis::Results& results);

}  // namespace stimforge::python
