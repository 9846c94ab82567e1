#include "image_folder.hpp"
#include "stimforge/study/set_features.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

void run_features(const Arguments& arguments) {
  analysis::write_feature_table(arguments.text("SET"), arguments.text("--out"),
                                {arguments.has("--texture"), image_folder_options(arguments)},
                                console_progress());
}

}  // namespace

Command features_command() {
  return {"features",
          "Measure the low-level features of an imageset",
          {set_option,
           name_pattern_option,
           degrees_option,
           {"--out", "FILE", "The CSV file to write, with a row for each stimulus.", Occurs::required},
           {"--texture", "", "Adds the Portilla-Simoncelli texture statistics.", Occurs::as_switch}},
          run_features};
}

}  // namespace stimforge::cli
