#pragma once

#include <string>
#include <vector>

#include <opencv2/core/types.hpp>

#include "stimforge/imageset/store/manifest.hpp"

namespace stimforge {

inline constexpr const char* set_gallery_title = "Imageset";

/// Writes a page of sources by conditions, a source at a time. It needs no network or server. It holds
/// a copy of the selection.csv beside it, which it saves again with the vetoes that the user clicks.
class GalleryWriter {
 public:
  GalleryWriter(const Path& path, const std::string& title, const std::vector<std::string>& columns,
                cv::Size image_size);

  /// Rows of one source, each with at least `source_id`, `condition`, `category`, and a `filename` or else a
  /// `problem` to show in its place. `is_donor` marks a picture of the donor alone.
  void add(const std::string& label, const std::vector<ManifestRow>& rows);
  /// `notice` heads the page, if it is not empty.
  void finish(const std::string& notice = {});

  /// Whether the file is such a page, and so may be replaced.
  static bool wrote(const Path& path);
  /// Whether there is such a page, made from that selection file as it is now.
  static bool shows(const Path& path, const Path& selection);

 private:
  AtomicFile file_;
};

}  // namespace stimforge
