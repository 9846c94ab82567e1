#include "stimforge/imageset/demo.hpp"

#include <fmt/core.h>

#include "commands/planning.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {

Command demo_command() {
  return threaded_by_source(
      {"demo",
       "Make a small imageset from built-in photographs",
       {{"--out", "DIR", "The set's folder; by default out/demo."}},
       [](const Arguments& arguments) {
         const Path folder = arguments.text("--out", "out/demo");
         const GenerateSummary summary = generate_demo(builtin_operators(), folder, console_progress());
         say(fmt::format("Made {} stimuli. Open the gallery: {}", summary.stimuli,
                         std::filesystem::absolute(folder / set_files::gallery).string()));
       }});
}

}  // namespace stimforge::cli
