#pragma once

#include <string>
#include <vector>

#include <opencv2/core/types.hpp>

#include "stimforge/imageset/manifest.hpp"

namespace stimforge {

inline constexpr const char* set_gallery_title = "Imageset";

/// Writes a page of sources by conditions, a source at a time. It needs no network or server.
class GalleryWriter {
 public:
  GalleryWriter(const Path& path, const std::string& title, const std::vector<std::string>& columns,
                cv::Size image_size);

  /// Rows of one source, each with at least `condition`, `filename`, `category` and `flags`.
  void add(const std::string& label, const std::vector<ManifestRow>& rows);
  /// `notice` heads the page, if it is not empty.
  void finish(const std::string& notice = {});

  /// Whether the file is such a page, and so may be replaced.
  static bool wrote(const Path& path);

 private:
  AtomicFile file_;
};

}  // namespace stimforge
