#include "stimforge/core/wording.hpp"

#include <fmt/core.h>

#include "stimforge/core/text.hpp"

namespace stimforge {

std::string counted(std::size_t count, const std::string& one, const std::string& several) {
  return fmt::format("{} {}", count, count == 1 ? one : several.empty() ? one + 's' : several);
}

std::string first_few(const std::vector<std::string>& names, const std::string& quote) {
  const std::size_t shown = names.size() > 4 ? 3 : names.size();
  const std::string list = quote + join({names.begin(), names.begin() + shown}, quote + ", " + quote) + quote;
  return shown == names.size() ? list : fmt::format("{} and {} more", list, names.size() - shown);
}

}  // namespace stimforge
