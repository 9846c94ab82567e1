#include "stimforge/audit/audit.hpp"

#include <fmt/core.h>

#include "image_folder.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

using namespace analysis;

void run_audit(const Arguments& arguments) {
  const AuditOptions options{arguments.text("--baseline"),
                             static_cast<std::uint64_t>(arguments.integer("--seed", 0).value_or(0)),
                             image_folder_options(arguments)};
  const Path folder = arguments.text("--out");
  const audit::Findings found = run_audit(arguments.text("SET"), folder, options, console_progress()).typed;
  for (const Verdict& verdict : found.verdicts)
    say(fmt::format("{:<11} {:<11} {}", verdict.check, name_of(verdict.grade), verdict.text));
  say("Open " + (folder / report_page).string());
}

}  // namespace

Command audit_command() {
  return {"audit",
          "Look for confounds and faults in an imageset",
          {set_option,
           name_pattern_option,
           degrees_option,
           {"--out", "DIR", "Where to write report.html, summary.json and the tables.", Occurs::required},
           {"--baseline", "NAME",
            "The condition that others are compared with; by default full, or else the first."},
           {"--seed", "N", "The random seed; by default 0."}},
          run_audit};
}

}  // namespace stimforge::cli
