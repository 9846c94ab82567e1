#pragma once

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
  /// The journal's header and whole rows, to append to.
  [[nodiscard]] const std::string& journal() const { return journal_; }

 private:
  Path folder_;
  std::string journal_;
  std::vector<Table> tables_;
  /// Table and row, by stimulus id.
  std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> rows_;
};

/// Whether the file exists inside the folder with this SHA-256.
bool has_file(const Path& folder, const std::string& name, const std::string& digest);

}  // namespace stimforge
