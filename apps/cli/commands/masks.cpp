#include "stimforge/core/error.hpp"
#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/dataset/mask_files.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {

Command masks_command() {
  return {"masks",
          "Write every annotation's mask as <annotation id>.png",
          {{"--annotations", "FILE", "A COCO instances file.", Occurs::required},
           {"--out", "DIR", "The folder for the masks.", Occurs::required}},
          [](const Arguments& arguments) {
            const Dataset dataset = read_coco(arguments.text("--annotations"));
            const std::size_t count = write_mask_files(dataset, arguments.text("--out"), console_progress());
            say(fmt::format("Wrote {} masks to {}", count, arguments.text("--out")));
          }};
}

}  // namespace stimforge::cli
