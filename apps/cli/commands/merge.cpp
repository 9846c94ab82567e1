#include "stimforge/imageset/merge.hpp"

#include <fmt/core.h>

#include "stimforge/manipulations/builtin.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {

Command merge_command() {
  return {"merge",
          "Join the shards of a set into what one run would have made",
          {{"SHARD", "DIR", "Every folder that generate --shard made, in any order.", Occurs::at_least_once},
           {"--out", "DIR", "The whole set's folder.", Occurs::required}},
          [](const Arguments& arguments) {
            const std::vector<Path> shards(arguments.all("SHARD").begin(), arguments.all("SHARD").end());
            const std::string folder = arguments.text("--out");
            const std::size_t stimuli = merge_shards(shards, folder, builtin_operators(), console_progress());
            say(fmt::format("{} stimuli from {} shards in {}.", stimuli, shards.size(), folder));
          }};
}

}  // namespace stimforge::cli
