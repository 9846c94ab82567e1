#include <fmt/core.h>

#include "stimforge/imageset/recipe_file.hpp"
#include "support/command.hpp"

namespace stimforge::cli {

Command recipe_command() {
  return {"recipe",
          "Print a built-in recipe to edit",
          {{"NAME", "TEXT", "Without it, lists the built-in recipes."}},
          [](const Arguments& arguments) {
            if (arguments.has("NAME")) return fmt::print("{}", builtin_recipe(arguments.text("NAME")));
            for (const auto& [file, text] : builtin_recipes()) {
              fmt::print("{:<10} {}\n", Path(file).stem().string(), text.substr(0, text.find('\n')));
            }
          }};
}

}  // namespace stimforge::cli
