#include <fmt/core.h>

#include "stimforge/core/error.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/reference.hpp"
#include "support/command.hpp"

namespace stimforge::cli {

Command ops_command() {
  return {"ops",
          "List the operators and their parameters",
          {{"NAME", "TEXT", "Only these operators.", Occurs::any_number},
           {"--json", "", "As JSON.", Occurs::as_switch},
           {"--markdown", "", "As the manual's reference page.", Occurs::as_switch}},
          [](const Arguments& arguments) {
            const Registry registry = builtin_operators();
            const auto describe = arguments.has("--json")       ? reference_json
                                  : arguments.has("--markdown") ? reference_markdown
                                                                : reference_text;
            const std::vector<std::string> names =
                arguments.has("NAME") ? arguments.all("NAME") : registry.names();
            fmt::print("{}", as_usage([&] { return describe(registry, names); }));
          }};
}

}  // namespace stimforge::cli
