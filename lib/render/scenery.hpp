#pragma once

#include "stimforge/core/random.hpp"
#include "stimforge/render/camera.hpp"
#include "stimforge/render/layer.hpp"

namespace stimforge {

enum class Setting { room, outdoors };

/// A random, empty scene as a camera on the +Z side sees it: the corner of a room, or open land under a sky.
/// The floor touches the bottom of `object`, and walls keep clear of it.
Layer view_scenery(Setting setting, const Bounds& object, const Camera& camera, const Lighting& lighting,
                   Random& random);

}  // namespace stimforge
