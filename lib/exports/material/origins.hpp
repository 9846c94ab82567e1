#pragma once

#include <optional>
#include <set>
#include <string>

#include "stimforge/dataset/dataset.hpp"
#include "stimforge/exports/formats.hpp"
#include "stimforge/imageset/store/choice_pictures.hpp"

namespace stimforge {

/// What a set's photos show, and which are left over. The set knows that itself, unless it is of format 1, so
/// the user may give what it was made from.
class Origins {
 public:
  explicit Origins(const ExportJob& job);

  /// Which of the `categories` a stimulus shows besides its own, in its frame or in its donors' photos.
  [[nodiscard]] std::vector<std::size_t> also_shown(std::size_t row,
                                                    const std::vector<std::string>& categories) const;
  /// An error if it cannot be known what else the photos show.
  void check_known() const;

  /// Whether the set shows the photo, as a source or as a donor.
  [[nodiscard]] bool uses(const std::string& image_id, const std::string& photo_sha256) const;
  /// From unused photos, for those of the categories that have any.
  [[nodiscard]] std::vector<ChoicePicture> spare_pictures(const std::vector<std::string>& categories) const;

 private:
  [[nodiscard]] const Photo& photo(const std::string& id) const;

  const Imageset& set_;
  std::optional<Dataset> dataset_;
  std::map<std::string, const Photo*> photos_;
  std::set<std::string> used_ids_;
  std::set<std::string> used_digests_;
};

}  // namespace stimforge
