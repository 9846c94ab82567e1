#pragma once

#include <variant>

#include "stimforge/arrays/array.hpp"
#include "stimforge/io/table.hpp"
#include "stimforge/report/sheet.hpp"

// What a run takes, from a file or from memory, and what it gives back.

namespace stimforge::analysis {

using TableSource = std::variant<Path, Table>;
/// A path is that of an array, a table, or an imageset for its pixels.
using FeatureSource = std::variant<Path, Table, Array>;

/// Adds the source to `files` if it is one, so that no result can replace it.
template <typename Source>
void add_file(std::vector<Path>& files, const Source& source) {
  if (const Path* path = std::get_if<Path>(&source)) files.push_back(*path);
}

/// What was computed, and the same laid out as tables.
template <typename Typed>
struct Tabulated {
  Typed typed;
  Results named;
};

}  // namespace stimforge::analysis
