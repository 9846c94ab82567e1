#pragma once

#include "stimforge/core/progress.hpp"
#include "stimforge/decode/options.hpp"
#include "stimforge/io/table.hpp"
#include "stimforge/stats/values.hpp"

namespace stimforge::analysis {

/// A table, which in CSV or TSV may lack a header. It may hold the `label_columns` as well.
Table read_feature_table(const Path& path, const Texts& label_columns);

/// The rows that meet the words of FeatureReading::where.
Indices chosen_rows(const Table& table, const Texts& where);
Table rows_where(Table table, const Texts& where);

/// The chosen rows' numbers, other than `label_columns` and those whose names mark them as bookkeeping.
Array table_features(const Table& table, const FeatureReading& reading, const Texts& label_columns,
                     const Progress& progress);

}  // namespace stimforge::analysis
