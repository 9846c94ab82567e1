#pragma once

#include <string>
#include <vector>

#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// "a" for labels/a.txt, a.png or a_mask.png.
std::string photo_stem(const std::string& label);

/// The photo of each label file, with its id and file name: the one in `images` that has the label's name.
/// Among several, as in train/1.jpg and val/1.jpg, the names of their folders decide. A photo that is not
/// there is named after its label. `labels` are relative to `folder`.
std::vector<Photo> match_photos(const Path& folder, const std::vector<std::string>& labels,
                                const Path& images);

/// Such as "train_photo_2", for the second object in labels/train/photo.txt.
std::string object_id(const std::string& label, std::size_t number);

}  // namespace stimforge
