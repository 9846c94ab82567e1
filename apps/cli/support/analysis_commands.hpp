#pragma once

#include "support/command.hpp"

// These commands live in a second program, so that the others need not load HDF5, libzip and OpenSSL.

namespace stimforge::cli {

/// With their names and summaries alone.
const std::vector<Command>& analysis_commands();

/// One of those, completed.
Command analysis_command(const std::string& name, std::vector<Option> options,
                         std::function<void(const Arguments&)> run);

/// Replaces this process with the second program, which is beside it.
[[noreturn]] void hand_over_to_analysis(char** argv);

}  // namespace stimforge::cli
