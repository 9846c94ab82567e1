#pragma once

#include "stimforge/core/random.hpp"
#include "stimforge/manipulations/art/support/composition.hpp"
#include "stimforge/manipulations/art/support/tessera.hpp"

namespace stimforge::art {

/// Covers a part with tesserae about `size` across. They run in courses along its outline and strong edges,
/// and never over one: the distance field of Hausner 2001, laid course by course as by Elber and Wolberg
/// 2003.
std::vector<Tessera> lay_courses(const Composition::Part& part, float size, Random random);

}  // namespace stimforge::art
