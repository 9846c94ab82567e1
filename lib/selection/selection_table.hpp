#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stimforge/selection/frame.hpp"
#include "stimforge/selection/source.hpp"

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
  /// An id is empty where a donor is vetoed, so that another is chosen.
  std::map<DonorKind, std::vector<std::string>> donors;
  std::string mesh;
  std::string source_id;
  std::string selected_with;
  /// They may be no source's donors.
  std::vector<std::string> vetoed_donors = {};
  /// The names and cells of the columns that the user has added.
  std::vector<std::pair<std::string, std::string>> notes = {};
};

std::vector<SelectionRow> read_selection(const Path& path);

/// Of all the rows.
std::set<std::string> vetoed_donors(const std::vector<SelectionRow>& rows);

/// The text of selection.csv. A source that came from one of the `passed` rows keeps that row's vetoed donors
/// and notes.
std::string selection_csv(const std::vector<Source>& sources, const FrameOptions& frame,
                          const std::string& selected_with, const std::vector<SelectionRow>& passed = {});

/// Equal for two selections that make the same stimuli from the same files.
std::string selection_digest(const std::vector<Source>& sources);

/// As the `flags` columns hold them.
std::string join_flags(const std::set<std::string>& flags);

}  // namespace stimforge
