#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "stimforge/imageset/manifest.hpp"

namespace stimforge {

/// The stimuli that earlier runs left in a set's folder.
class EarlierWork {
 public:
  /// Reads the manifest and the journal, and leaves a journal that rows can be appended to.
  EarlierWork(Path folder, const std::vector<std::string>& columns);

  /// The stimulus's row, if its files are as the row says. If it was made from other inputs, that is an
  /// error: keeping it would mix two sets, and replacing it would destroy a stimulus that may have been
  /// shown.
  [[nodiscard]] std::optional<ManifestRow> find_intact(const std::string& stimulus_id,
                                                       const std::string& inputs_digest) const;

 private:
  Path folder_;
  std::vector<Table> tables_;
  /// Table and row, by stimulus id.
  std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> rows_;
};

/// Whether the file exists inside the folder with this SHA-256.
bool has_file(const Path& folder, const std::string& name, const std::string& digest);

}  // namespace stimforge
