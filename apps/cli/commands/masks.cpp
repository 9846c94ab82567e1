#include "stimforge/core/error.hpp"
#include "stimforge/dataset/annotations.hpp"
#include "stimforge/dataset/mask_files.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {

Command masks_command() {
  return {"masks",
          "Write every annotation's mask as <annotation id>.png",
          {{"--annotations", "PATH", "A COCO file, or a folder of YOLO labels, label PNGs or SA-1B files.",
            Occurs::required},
           {"--images", "DIR", "The photos, for labels that do not state their size."},
           {"--out", "DIR", "The folder for the masks.", Occurs::required}},
          [](const Arguments& arguments) {
            const Dataset dataset =
                read_annotations(arguments.text("--annotations"), arguments.text("--images"));
            const std::size_t count = write_mask_files(dataset, arguments.text("--out"), console_progress());
            say(fmt::format("Wrote {} masks to {}", count, arguments.text("--out")));
          }};
}

}  // namespace stimforge::cli
