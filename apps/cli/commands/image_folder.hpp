#pragma once

#include "stimforge/imageset/imageset.hpp"
#include "support/command.hpp"

// The options of the commands that measure either a set or plain images.

namespace stimforge::cli {

inline const Option set_option = {"SET", "DIR", "An imageset, or a folder of your own images.",
                                  Occurs::required};
inline const Option name_pattern_option = {
    "--name-pattern", "TEXT", "Where your images' names hold the category, as in '{category}_*'."};
inline const Option degrees_option = {"--degrees", "N",
                                      "The degrees that the longer side of your images spans; by default 8."};

inline ImageFolderOptions image_folder_options(const Arguments& arguments) {
  return {arguments.text("--name-pattern"), arguments.number("--degrees")};
}

}  // namespace stimforge::cli
