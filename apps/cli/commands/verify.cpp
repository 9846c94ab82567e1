#include "stimforge/imageset/verify.hpp"

#include "commands/planning.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "support/console.hpp"

namespace stimforge::cli {

Command verify_command() {
  return {"verify", "Check a set's hashes; given its sources, also rebuild it and compare",
          with_source_options({{"SET", "DIR", "The imageset.", Occurs::required}}),
          [](const Arguments& arguments) {
            const Imageset set(arguments.text("SET"));
            verify_files(set, console_progress());
            say(fmt::format("All {} stimuli and their masks match the manifest.", set.size()));
            const Inputs inputs = source_inputs(arguments);
            if (!gives_sources(inputs)) return;
            verify_rebuild(set, inputs, builtin_operators(), console_progress());
            say("Rebuilding them from their sources gives the same bytes.");
          }};
}

}  // namespace stimforge::cli
