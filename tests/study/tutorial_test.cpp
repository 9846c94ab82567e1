#include <sstream>

#include "stimforge/io/table.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"

namespace stimforge::test {

TEST_CASE("the tutorial's commands run as they are printed") {
  SKIP_ON_WINDOWS("the commands are for a Unix shell");
  SKIP_WITHOUT_SHARED("coco");
  std::istringstream page(read_file(source_path("docs/tutorial.md")));
  std::string script = "set -eu; cd \"$1\"; PATH=$2:$PATH; ANNOTATIONS=$3; PHOTOS=$4\n";
  bool in_commands = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      in_commands = line == "```sh";
    } else if (in_commands) {
      script += line + '\n';
    }
  }
  const Scratch folder;
  const Outcome outcome = Process({"-c", script, "tutorial", folder.path(), program_path().parent_path(),
                                   shared_path("coco/instances.json"), shared_path("coco/images")},
                                  "/bin/sh")
                              .wait();
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  check_mentions(read_file(folder / "set/selection.csv"), {",replaced,dog,"});
  for (const std::string results : {"people", "model", "results/systems/pixels"})
    CHECK(Table::read(folder / results / "images.csv").rows() == 72);
  const Table systems = Table::read(folder / "results/tables/systems.csv");
  CHECK(systems.number(0, systems.column("condition_reliability")) > 0.5);
  CHECK(systems.number(0, systems.column("image_reliability")) > 0.2);
  check_mentions(read_file(folder / "audit/report.html"), {"72 stimuli"});
  check_mentions(read_file(folder / "results/report.html"), {"Simulated data", "incongruent"});
}

}  // namespace stimforge::test
