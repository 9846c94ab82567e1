#pragma once

#include <map>
#include <string>
#include <vector>

#include "stimforge/dataset/frame.hpp"
#include "stimforge/dataset/source.hpp"

namespace stimforge {

/// A row of selection.csv, perhaps edited.
struct SelectionRow {
  enum class Veto { none, asked, replaced };
  std::string where;
  Veto veto = Veto::none;
  std::string category;
  std::string condition;
  std::string image_id;
  std::string annotation_id;
  std::map<DonorKind, std::vector<std::string>> donors;
  std::string mesh;
  std::string source_id;
  std::string selected_with;
};

std::vector<SelectionRow> read_selection(const Path& path);

/// The text of selection.csv.
std::string selection_csv(const std::vector<Source>& sources, const FrameOptions& frame,
                          const std::string& selected_with);

/// Equal for two selections that make the same stimuli from the same files.
std::string selection_digest(const std::vector<Source>& sources);

/// As the `flags` columns hold them.
std::string join_flags(const std::set<std::string>& flags);

}  // namespace stimforge
