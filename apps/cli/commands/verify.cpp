#include "stimforge/imageset/verify.hpp"

#include "commands/planning.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "support/console.hpp"

namespace stimforge::cli {

Command verify_command() {
  return threaded_by_source(
      {"verify", "Check a set's hashes; given its sources, also rebuild it and compare",
       with_source_options({{"SET", "DIR", "The imageset.", Occurs::required}}),
       [](const Arguments& arguments) {
         const VerifySummary summary =
             verify(arguments.text("SET"), source_inputs(arguments), builtin_operators(), console_progress());
         say(fmt::format("All {} stimuli and their masks match the manifest.", summary.stimuli));
         if (summary.is_rebuilt) say("Rebuilding them from their sources gives the same pixels.");
       }});
}

}  // namespace stimforge::cli
