#pragma once

#include "stimforge/core/progress.hpp"
#include "stimforge/decode/labels.hpp"
#include "stimforge/decode/recording.hpp"

namespace stimforge::analysis {

struct FeatureFile {
  /// An array, a table, or an imageset for its pixels.
  Path path;
  /// Of an array file that holds several.
  std::string variable = {};
  /// Columns of a table that are not features. Those that label stimuli never are.
  Texts ignored = {};
};

/// `columns` are those of the labels, which a table of features may hold as well.
Array read_features(const FeatureFile& file, const ColumnNames& columns = {}, const Progress& progress = {});

/// Gives each row of `array` its stimulus id from the table `rows`.
void label_rows(Array& array, const Path& rows, const ColumnNames& columns);

/// A table, the manifest of an imageset, or the coordinates of an assembly.
LabelTable read_label_file(const Path& path, const ColumnNames& columns = {});

/// The rows of `features` that belong to each stimulus; see match_rows.
TrialGroups rows_by_stimulus(const Array& features, const LabelTable& labels, const Progress& progress = {});

/// Throws if no column varies, since any accuracy would then be an artefact of the folds.
void check_informative(const Matrix& features, const std::string& name);

}  // namespace stimforge::analysis
