#include "stimforge/imageset/generate.hpp"

#include <opencv2/core/utility.hpp>

#include "commands/planning.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

void run(const Arguments& arguments) {
  const Path folder = arguments.text("--out");
  const Shard shard = with_context("--shard", [&] { return Shard::parse(arguments.text("--shard", "0/1")); });
  const Progress progress = console_progress();
  const Recipe recipe = load_recipe(arguments.text("RECIPE"), builtin_operators());
  std::vector<std::string> conditions;
  for (const Condition* condition : recipe.find_conditions(arguments.list("--conditions")))
    conditions.push_back(condition->name);
  check_output_folder(folder);
  // Each thread has a source of its own, so OpenCV's threads would only get in the way.
  cv::setNumThreads(0);

  const GenerateSummary summary =
      generate(plan_from(arguments, recipe, progress), folder, conditions, progress, shard);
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
  return {"generate", "Make an imageset from a recipe", options, run};
}

}  // namespace stimforge::cli
