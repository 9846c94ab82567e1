#include "support/analysis_commands.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include <unistd.h>

#include "stimforge/core/error.hpp"

namespace stimforge::cli {

const std::vector<Command>& analysis_commands() {
  static const std::vector<Command> commands = {
      {"export", "Write a set as a match-to-sample experiment, or for Brain-Score or COCO tools", {}, {}},
      {"features", "Measure the low-level features of an imageset", {}, {}},
      {"audit", "Look for confounds and faults in an imageset", {}, {}},
      {"behavior", "Turn trials into accuracies, reliability, d' and error consistency", {}, {}},
      {"decode", "Decode categories from features, pixels or neural responses", {}, {}},
      {"analyze", "Run every analysis of a study, and write its report", {}, {}}};
  return commands;
}

Command analysis_command(const std::string& name, std::vector<Option> options,
                         std::function<void(const Arguments&)> run) {
  const auto listed = std::ranges::find(analysis_commands(), name, &Command::name);
  if (listed == analysis_commands().end()) fail("'{}' is not among the analysis commands", name);
  return {name, listed->summary, std::move(options), std::move(run)};
}

void hand_over_to_analysis(char** argv) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("stimforge-analysis");
  ::execv(program.c_str(), argv);
  fail("cannot start {}: {}", program.string(), std::generic_category().message(errno));
}

}  // namespace stimforge::cli
