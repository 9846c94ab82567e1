#include "stimforge/study/analyze.hpp"

#include "stimforge/report/report.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

void run_analyze(const Arguments& arguments) {
  const Path folder = arguments.text("--out");
  analysis::run_analyze(arguments.text("STUDY"), folder, console_progress());
  say("Open " + (folder / analysis::report_page).string());
}

}  // namespace

Command analyze_command() {
  return {"analyze",
          "Run every analysis of a study, and write its report",
          {{"STUDY", "FILE", "A TOML file that lists the stimuli, trials, recordings and models.",
            Occurs::required},
           {"--out", "DIR", "Where to write report.html, with its figures and tables.", Occurs::required}},
          run_analyze};
}

}  // namespace stimforge::cli
