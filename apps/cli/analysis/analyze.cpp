#include "stimforge/study/analyze.hpp"

#include "support/analysis_commands.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

void run(const Arguments& arguments) {
  say("Open " +
      analysis::run_analyze(arguments.text("STUDY"), arguments.text("--out"), console_progress()).string());
}

}  // namespace

Command analyze_command() {
  return analysis_command(
      "analyze",
      {{"STUDY", "FILE", "A TOML file that lists the stimuli, trials, recordings and models.",
        Occurs::required},
       {"--out", "DIR", "Where to write report.html, with its figures and tables.", Occurs::required}},
      run);
}

}  // namespace stimforge::cli
