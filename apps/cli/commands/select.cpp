#include "commands/planning.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/review/contact_sheet.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "support/console.hpp"

namespace stimforge::cli {

Command select_command() {
  return threaded_by_source(
      {"select", "Choose a recipe's sources and show them, to check before generating",
       planning_options("The folder for selection.csv and its contact sheet."),
       [](const Arguments& arguments) {
         const Path folder = arguments.text("--out");
         const Progress progress = console_progress();
         const Plan plan = make_plan(load_recipe(arguments.text("RECIPE"), builtin_operators()),
                                     planning_inputs(arguments), overrides_from(arguments), progress);
         write_contact_sheet(plan, folder, arguments.text("--selection"), progress);
         say(
             fmt::format("Contact sheet: {}\nTo replace sources or donors, reject them there, and pass the "
                         "file that the page "
                         "saves as --selection. Or edit {} and pass that.",
                         (folder / set_files::gallery).string(), (folder / set_files::selection).string()));
       }});
}

}  // namespace stimforge::cli
