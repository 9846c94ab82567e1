#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stimforge/selection/excluded_photos.hpp"
#include "stimforge/selection/frame.hpp"

namespace stimforge {

/// What makes one eligible instance better than another.
enum class Preference {
  large,
  unoccluded,
  alone,
  clear_of_border,
  no_other_category,
  single_part,
  apart,
  detailed,
  not_enlarged,
  unpadded
};

/// In the order of Preference, as recipes spell them.
const std::vector<std::string>& preference_names();

struct SelectOptions {
  enum class AmongEquals {
    spread,
    /// The most corners. That favours large, whole objects: what shows of a half-hidden one is a plain blob.
    richest_outline,
  };
  /// What becomes of a photo whose frame shows another of the set's categories.
  enum class OtherCategories {
    /// It comes after all others, whatever `prefer` says.
    avoid,
    never,
    allow,
  };

  /// Empty for all that the data has.
  std::vector<std::string> categories;
  /// Unset for every eligible photo.
  std::optional<int> per_category = 6;
  /// Licence ids, names or short names, and perhaps "shareable". Empty for any.
  std::vector<std::string> licenses;
  /// Neither sources nor donors.
  ExcludedPhotos excluded;
  OtherCategories other_categories = OtherCategories::avoid;
  double min_in_frame = 0.99;
  Length min_size = degrees(0.25);

  /// Most important first.
  std::vector<Preference> prefer = {Preference::large, Preference::unoccluded, Preference::alone,
                                    Preference::clear_of_border, Preference::no_other_category};
  AmongEquals among_equals = AmongEquals::spread;
  Length large_size = degrees(1);
  double max_occlusion = 0.1;
  double border = 0.02;
  double max_enlargement = 2;
  /// The area, in photo pixels.
  int detailed_pixels = 3000;

  [[nodiscard]] bool wants_shareable() const;
  [[nodiscard]] bool allows_license(const Photo& photo) const;
};

/// The rules that every source must pass, in the order they are tried.
enum class Rule {
  not_crowd,
  license,
  photo_available,
  not_excluded,
  has_outline,
  in_frame,
  min_size,
  no_other_category
};

struct Candidate {
  std::uint32_t instance = 0;
  std::optional<Rule> broken_rule;
  /// Why its outline could not be read, if so.
  std::string problem;
  /// In output pixels. Empty for a source without a mask.
  cv::Rect2d box;
  /// In photo pixels.
  double area = 0;
  /// Of its outline. Counted only where they decide.
  std::size_t corners = 0;
  /// A bit for each preference that it fails, the most important highest: lower is better.
  unsigned concessions = 0;
  std::set<std::string> flags;
  /// The set's other categories that are in its frame.
  std::set<std::uint32_t> other_categories;
};

/// Judges every instance of `category` in one photo. `is_task` says which categories the set uses.
std::vector<Candidate> assess_photo(const Dataset& dataset, std::uint32_t photo, std::uint32_t category,
                                    const std::vector<bool>& is_task, const SelectOptions& options,
                                    const FrameOptions& frame);

}  // namespace stimforge
