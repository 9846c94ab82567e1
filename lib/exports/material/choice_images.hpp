#pragma once

#include "stimforge/exports/material/origins.hpp"

namespace stimforge {

/// The picture that stands for each category on the choice screen. It is from a photo that the set uses only
/// if the user has asked for objects from a set, and no other is there.
std::vector<ChoicePicture> find_choice_images(const ExportJob& job, const Origins& origins,
                                              const std::vector<std::string>& categories);

}  // namespace stimforge
