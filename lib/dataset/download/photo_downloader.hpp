#pragma once

#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// A function for Dataset::download. It retries what may pass, and keeps only a file that decodes.
decltype(Dataset::download) make_photo_downloader();

}  // namespace stimforge
