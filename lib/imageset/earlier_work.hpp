#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "stimforge/imageset/manifest.hpp"
#include "stimforge/imageset/plan.hpp"

namespace stimforge {

/// The stimuli that earlier runs left in a set's folder.
class EarlierWork {
 public:
  /// Reads the manifest and the journal.
  EarlierWork(Path folder, const std::vector<std::string>& columns);

  /// A source whose photo or outline has changed is an error: keeping its stimuli would mix two sets, and
  /// replacing them would destroy ones that may have been shown.
  void check_inputs(const Plan& plan) const;
  /// The stimulus's row, if its files are as the row says.
  [[nodiscard]] std::optional<ManifestRow> find_intact(const std::string& stimulus_id) const;
  [[nodiscard]] bool all_rows(const std::function<bool(const ManifestRow&)>& holds) const;
  /// Marks the set as unfinished, by a journal that can be appended to. Its whole rows are kept.
  void start_journal() const;

 private:
  Path folder_;
  std::string header_;
  /// The length of its whole rows, or 0 if it is absent or damaged.
  std::size_t journal_length_ = 0;
  std::vector<Table> tables_;
  /// Table and row, by stimulus id.
  std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> rows_;
};

/// Whether the file exists inside the folder with this SHA-256.
bool has_file(const Path& folder, const std::string& name, const std::string& digest);

}  // namespace stimforge
