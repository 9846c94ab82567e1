#pragma once

#include "stimforge/arrays/array.hpp"
#include "stimforge/core/progress.hpp"
#include "stimforge/features/features.hpp"
#include "stimforge/imageset/imageset.hpp"
#include "stimforge/report/sheet.hpp"

// An imageset as features. Each array has a row for each stimulus, labelled with its id.

namespace stimforge::analysis {

constexpr const char* pixel_axis = "pixel";
/// The Pixels model: every image flattened. If any is in colour, all are.
Array pixel_features(const Imageset& set, const Progress& progress = {});

/// The coordinate that names the columns of a table of features.
constexpr const char* feature_coordinate = "feature";

/// Calls `measure` on each stimulus, on all threads. It must give each the same features.
Array measure_set(const Imageset& set, const std::function<Features(int row, const Scene&)>& measure,
                  const Progress& progress = {});

struct FeatureOptions {
  /// Adds the Portilla-Simoncelli statistics.
  bool texture = false;
  /// For a folder of plain images.
  ImageFolderOptions images = {};
};
Array low_level_features(const Imageset& set, const FeatureOptions& options = {},
                         const Progress& progress = {});

/// One of the features that measure_set() gave, for each stimulus.
std::vector<double> feature_column(const Array& features, const std::string& name);

/// The features, after each stimulus's id, condition, category and source.
Sheet feature_sheet(const Imageset& set, const Array& features);

/// An existing file is replaced only if it is an earlier table of features, unedited.
void write_feature_table(const Path& set_folder, const Path& file, const FeatureOptions& options = {},
                         const Progress& progress = {});

}  // namespace stimforge::analysis
