#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "stimforge/imageset/imageset.hpp"
#include "stimforge/report/sheet.hpp"

namespace stimforge::analysis {

struct AuditOptions {
  /// The condition that others are compared with; by default `full`, or else the first.
  std::string baseline = {};
  std::uint64_t seed = 0;
  /// For a folder of plain images.
  ImageFolderOptions images = {};
};

/// What `stimforge audit` computes, for an imageset or for plain images. With a `folder`, it also writes the
/// report there.
Results analyze_set(const Path& set, const std::optional<Path>& folder = {}, const AuditOptions& options = {},
                    const Progress& progress = {});

}  // namespace stimforge::analysis
