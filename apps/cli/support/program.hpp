#pragma once

#include <vector>

#include "support/command.hpp"

namespace stimforge::cli {

/// Runs the command that the arguments name. Returns 0, 1 for bad data or a failed run, or 2 for wrong usage.
int run_program(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace stimforge::cli
