#pragma once

#include "stimforge/exports/formats.hpp"

namespace stimforge {

struct ChoiceImage {
  /// Square.
  std::string png;
  /// The source_id of the object that it shows, if it was cut out of a set.
  std::string source;
};

/// The picture that stands for each category on the choice screen.
std::vector<ChoiceImage> make_choice_images(const Imageset& set, const std::vector<std::string>& categories,
                                            const TaskOptions& options);

}  // namespace stimforge
