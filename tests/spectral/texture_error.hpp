#pragma once

#include "stimforge/spectral/texture/model.hpp"

namespace stimforge::test {

/// The relative error of `measured`, averaged over the levels of each of nine groups of statistics, then over
/// those.
double texture_error(const TextureStatistics& measured, const TextureStatistics& target);

}  // namespace stimforge::test
