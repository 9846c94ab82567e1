#include "stimforge/core/version.hpp"

namespace stimforge {

std::string_view version() { return STIMFORGE_VERSION; }

}  // namespace stimforge
