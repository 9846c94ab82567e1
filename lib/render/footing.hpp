#pragma once

#include "stimforge/render/camera.hpp"

namespace stimforge {

/// Puts the feet of an inflated mesh on the level of its lowest point. In a photo far feet lie higher than
/// near ones, and would hang in the air, so each slides back along the camera's rays until it meets the
/// floor. The camera's picture of the mesh does not change; its shadow does. The camera must look down on the
/// floor.
Mesh with_feet_down(Mesh mesh, const Camera& camera);

}  // namespace stimforge
