#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "stimforge/selection/frame.hpp"
#include "stimforge/selection/source.hpp"

namespace stimforge {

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
