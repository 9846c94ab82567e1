#pragma once

#include <string>

#include "stimforge/core/progress.hpp"

namespace stimforge::cli {

/// A line on standard error, in place of any progress bar.
void say(const std::string& message);

/// Notes go to standard error. On a terminal there is also a bar with the time left.
Progress console_progress();

}  // namespace stimforge::cli
