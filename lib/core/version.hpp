#pragma once

#include <string_view>

namespace stimforge {

std::string_view version();

}  // namespace stimforge
