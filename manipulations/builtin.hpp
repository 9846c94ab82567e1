#pragma once

#include "stimforge/operator/registry.hpp"

namespace stimforge {

/// Every operator in this folder.
Registry builtin_operators();

}  // namespace stimforge
