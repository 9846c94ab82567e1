#include "export/exported.hpp"
#include "stimforge/exports/export.hpp"

namespace stimforge::test {
namespace {

TEST_CASE("MWorks is told of every picture in the player's order, and of no text that it would evaluate") {
  const ToyStudy study({.categories = {"$(1)", "it's", "${x}"}});
  const Path out = study / "out";
  export_set(study.generate("set"), out, {.format = "mworks", .task = {.lists = 2}});
  const std::string design = read_file(out / "design.mwel");
  const auto pictures = nlohmann::json::parse(read_file(out / "pictures.json")).get<Names>();
  CHECK(pictures.size() == hash_tree(out / "images").size());
  std::size_t place = 0;
  for (const std::string& picture : pictures) {
    place = design.find("(path = '" + picture + "'", place);
    REQUIRE(place != std::string::npos);
  }
  CHECK(design.find('$') == std::string::npos);
  CHECK(design.find("it's") == std::string::npos);
  CHECK(design.find("use_keyboard") == std::string::npos);
}

TEST_CASE("MWorks reads the keyboard for a task that cannot be done by clicking") {
  const ToyStudy study;
  export_set(study.generate("set"), study / "out", {.format = "mworks", .task = {"blocks"}});
  check_mentions(read_file(study / "out/design.mwel"), {"%define use_keyboard"});
  check_mentions(read_file(study / "out/keyboard.mwel"),
                 {"usage = 23; value = key_t)", "usage = 44; value = key_space)"});
}

}  // namespace
}  // namespace stimforge::test
