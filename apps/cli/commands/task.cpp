#include <fmt/core.h>

#include "stimforge/exports/export.hpp"
#include "support/command.hpp"

namespace stimforge::cli {

Command task_command() {
  return {"task",
          "Print a built-in task of 'export' to edit",
          {{"NAME", "TEXT", "Without it, lists the built-in tasks."}},
          [](const Arguments& arguments) {
            if (arguments.has("NAME")) return fmt::print("{}", builtin_task(arguments.text("NAME")));
            for (const std::string& name : builtin_task_names()) {
              const std::string_view text = builtin_task(name);
              fmt::print("{:<10} {}\n", name, text.substr(0, text.find('\n')));
            }
          }};
}

}  // namespace stimforge::cli
