#include "export/exported.hpp"
#include "stimforge/exports/export.hpp"

namespace stimforge::test {
namespace {

TEST_CASE("the web page loads each of its player's files, and has the lists and the receiver beside it") {
  const ToyStudy study;
  const Path out = study / "out";
  export_set(study.generate("set"), out, {.format = "jspsych", .task = {.lists = 2}});
  const std::string page = read_file(out / "index.html");
  std::size_t links = 0;
  for (auto at = page.find("\"player/"); at != std::string::npos;
       at = page.find("\"player/", at + 1), ++links)
    CHECK(std::filesystem::exists(out / page.substr(at + 1, page.find('"', at + 1) - at - 1)));
  CHECK(links == hash_tree(out / "player").size());
  CHECK(hash_tree(out / "lists").size() == 2);
  check_mentions(read_file(out / "lists/2.js"), {"window.list = {", "\"trial\""});
  check_mentions(read_file(out / "credits.js"), {read_rows(out / "credits.csv").front().at("image_id")});
  check_mentions(read_file(out / "receiver.py"), {"def main"});
}

}  // namespace
}  // namespace stimforge::test
