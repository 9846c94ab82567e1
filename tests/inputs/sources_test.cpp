#include "inputs/runs.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/table.hpp"
#include "support/scenes.hpp"
#include "support/synthetic_coco.hpp"
#include "support/toy_study.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;

std::string column_of(const Path& file, const char* name) {
  const Table table = Table::read(file);
  std::vector<std::string> cells(table.rows());
  for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = table.cell(row, table.column(name));
  return join(cells, " ");
}

}  // namespace

TEST_CASE("a malformed outline costs only its photo's place among the donors") {
  const ToyStudy study({.per_category = 4, .conditions = "mixed = ['swap donor=same_category']"});
  std::string json = read_file(study / "instances.json");
  json.insert(json.find("[[10,12,") + 2, "1,");
  write_file(study / "instances.json", json);
  // With three sources, every photo is tried as a donor.
  const Outcome outcome = study.run("generate", "set", {"--per-category", "3", "--views", "2"});
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
  check_mentions(outcome.err, {"passed over as a donor", "annotation 1 "});
}

TEST_CASE("a set is rebuilt though its backgrounds have bars in their names") {
  SKIP_ON_WINDOWS("no file has a bar in its name there");
  const ToyStudy study({.categories = {"bear"}, .views = 2, .conditions = "swapped = ['swap']"});
  for (const char* name : {"a|b.png", "c | d.png"})
    write_file(study / "scenes" / name, encode_png(textured_image({64, 64}, 3, name[0])));
  const Path set = study.generate("set", {"--backgrounds", study / "scenes"});
  succeed({"verify", set, "--annotations", study / "instances.json", "--images", study / "photos",
           "--backgrounds", study / "scenes"});
}

TEST_CASE("a folder with none of the photos is named") {
  const ToyStudy study;
  make_folder(study / "above");
  fs::rename(study / "photos", study / "above/photos");
  check_refusal(study.run("select", "out", {}, "above"), {"none of its photos", "above", "1.png"});
}

TEST_CASE("categories that share photos each get one if they can, and are otherwise told why not") {
  SyntheticCoco coco;
  for (int i = 0; i < 2; ++i) coco.add({{"bear", {30, 10, 40, 40}}, {"dog", {90, 70, 30, 30}}});
  coco.add({{"cat", {30, 10, 40, 40}}, {"rat", {90, 70, 30, 30}}});
  const Scratch scratch;
  write_file(scratch / "r.toml", "[select]\nper_category = 'all'\n[frame]\nsize = 64\n[conditions]\na = []");
  const auto run = [&](Words arguments) {
    arguments.insert(arguments.end(), {"--annotations", coco.annotations(), "--images", coco.images()});
    return run_stimforge(arguments);
  };
  const Path recipe = scratch / "r.toml";
  check_mentions(run({"generate", recipe, "--out", scratch / "set"}).err, {"Left out", "'rat'"});
  CHECK(column_of(scratch / "set/manifest.csv", "category") == "bear dog cat");
  CHECK(run({"verify", scratch / "set"}).status == 0);
  run({"generate", recipe, "--out", scratch / "again", "--selection", scratch / "set/selection.csv"});
  CHECK(read_file(scratch / "again/manifest.csv") == read_file(scratch / "set/manifest.csv"));
  for (const auto& [flag, value] : {std::pair{"--categories", "cat,rat"}, {"--per-category", "1"}}) {
    check_refusal(run({"select", recipe, "--out", scratch / "out", flag, value}),
                  {"'rat'", "another category took 1", "--categories"});
  }
}

}  // namespace stimforge::test
