#include "stimforge/imageset/generate.hpp"

#include "commands/planning.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

void run_generate(const Arguments& arguments) {
  const Path folder = arguments.text("--out");
  const Shard shard = with_context("--shard", [&] { return Shard::parse(arguments.text("--shard", "0/1")); });
  const GenerateSummary summary =
      generate(arguments.text("RECIPE"), builtin_operators(), planning_inputs(arguments),
               overrides_from(arguments), folder, arguments.list("--conditions"), console_progress(), shard);
  say(fmt::format("{} stimuli in {}{}. Gallery: {}", summary.stimuli, folder.string(),
                  summary.kept == 0 ? "" : fmt::format(" ({} were there already)", summary.kept),
                  (folder / set_files::gallery).string()));
}

}  // namespace

Command generate_command() {
  std::vector<Option> options = planning_options("The set's folder: new, empty, or this same set to finish.");
  options.push_back(
      {"--conditions", "A,B", "Make only these. They come out as they would in the whole set."});
  options.push_back(
      {"--shard", "I/N", "Make only part I of N, counting from 0, for 'stimforge merge' to join."});
  return threaded_by_source({"generate", "Make an imageset from a recipe", options, run_generate});
}

}  // namespace stimforge::cli
