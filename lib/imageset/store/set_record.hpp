#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stimforge/imageset/shard.hpp"
#include "stimforge/io/file.hpp"

namespace stimforge {

/// The [set] table that follows the resolved recipe in a set's recipe.toml.
struct SetRecord {
  /// The text before it.
  std::string recipe;
  /// Those that were asked for, of the recipe's.
  std::vector<std::string> conditions;
  std::size_t stimuli = 0;
  std::string selection_digest;
  /// The part of the set that the folder holds, and that `stimuli` counts.
  Shard shard = {};
  /// The format version that a stored recipe states.
  std::optional<int> format = std::nullopt;
  /// The sources that failed in the last run that came to its end. Only they may change.
  std::vector<std::string> failed = {};

  [[nodiscard]] bool is_earlier_format() const;
  /// Refuses a manifest that has lost or gained rows.
  void check_count(const std::string& manifest, std::size_t rows) const;
  bool operator==(const SetRecord&) const = default;
};

/// The first line in which two recipes differ, as each has it.
std::optional<std::pair<std::string, std::string>> first_difference(const std::string& a,
                                                                    const std::string& b);

/// An error if the folder is not an imageset.
SetRecord read_set_record(const Path& folder);
void write_set_record(const Path& folder, const SetRecord& record);

/// An unfinished set is an error too.
SetRecord read_finished_record(const Path& folder, SetExtent extent);

}  // namespace stimforge
