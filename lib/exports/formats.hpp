#pragma once

#include "stimforge/exports/export.hpp"

namespace stimforge {

class Imageset;

struct ExportJob {
  const Imageset& set;
  /// Empty, and out of sight until the export is whole.
  Path folder;
  const ExportOptions& options;
  const Progress& progress;
};

/// The manifest's factor_ columns, in its order.
std::vector<std::string> factor_columns(const Imageset& set);

void write_brainscore(const ExportJob& job);
void write_coco(const ExportJob& job);
void write_jspsych(const ExportJob& job);
void write_mworks(const ExportJob& job);
void write_psychopy(const ExportJob& job);
void write_psychtoolbox(const ExportJob& job);

}  // namespace stimforge
