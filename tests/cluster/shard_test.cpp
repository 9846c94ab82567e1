#include <algorithm>

#include "stimforge/core/text.hpp"
#include "support/checks.hpp"
#include "support/toy_study.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

Names make_shards(const ToyStudy& study, int count) {
  Names shards(count);
  for (int i = 0; i < count; ++i)
    shards[i] =
        study.generate(fmt::format("{}of{}", i, count), {"--shard", fmt::format("{}/{}", i, count)}).string();
  return shards;
}

Outcome merge(Words shards, const Path& out) {
  shards.insert(shards.begin(), {"merge", "--out", out});
  return run_stimforge(shards);
}

void check_refused(const Words& shards, const Path& out, std::initializer_list<std::string_view> phrases) {
  const auto before = hash_tree(out);
  const Outcome outcome = merge(shards, out);
  CHECK(outcome.status == 1);
  check_mentions(outcome.err, phrases);
  CHECK((hash_tree(out) == before));
}

TEST_CASE("merged shards are the bytes of one run, for any number of shards and views") {
  for (const int views : {1, 3}) {
    const ToyStudy study({.categories = {"=1+2", R"( bear, "brown" )", "<b>Bär 熊"}, .views = views});
    const auto whole = hash_tree(study.generate("whole"));
    // With 8 shards and one view, two have nothing to make.
    for (const int count : {1, 3, 8}) {
      Names shards = make_shards(study, count);
      std::ranges::reverse(shards);
      const Path out = study / fmt::format("merged{}", count);
      const Outcome outcome = merge(shards, out);
      REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
      CHECK((hash_tree(out) == whole));
    }
  }
}

TEST_CASE("shards share the work evenly, though first views have more conditions") {
  const ToyStudy study({.views = 3});
  for (const Path shard : make_shards(study, 3)) CHECK(hash_tree(shard / "images").size() == 10);
}

TEST_CASE("merge refuses shards that are missing, repeated, foreign, unfinished or damaged") {
  const ToyStudy study;
  const Names shards = make_shards(study, 3);
  const Path out = study / "merged";
  const auto with_last = [&](const std::string& name, Names flags) {
    flags.insert(flags.end(), {"--shard", "2/3"});
    return Words{shards[0], shards[1], study.generate(name, flags)};
  };
  check_refused({shards[1]}, out, {"missing: 0,2"});
  check_refused({shards[0], shards[1], shards[2], shards[1]}, out, {"both shard 1/3"});
  check_refused(with_last("seed", {"--seed", "5"}), out, {"recipes", "seed = 5"});
  check_refused(with_last("subset", {"--conditions", "full"}), out, {"conditions"});
  check_refused({shards[0], study.generate("half", {"--shard", "1/2"})}, out, {"number of shards"});
  check_refused({shards[0], study / "photos"}, out, {"photos is not an imageset"});
  check_refused(shards, study / "photos", {"left untouched"});
  check_refused(shards, shards[0], {"left untouched"});
  check_refused(shards, study.generate("other", {"--seed", "5"}), {"left untouched"});

  const Path image = fs::directory_iterator(Path(shards[2]) / "images")->path();
  write_file(image, "damaged");
  check_refused(shards, out, {image.string()});
  fs::remove(Path(shards[2]) / "manifest.csv");
  check_refused(shards, out, {shards[2], "unfinished"});

  study.generate("2of3", {"--shard", "2/3"});
  CHECK(merge(shards, out).status == 0);
}

TEST_CASE("a shard's manifest that was sorted, by any column, merges to the same bytes") {
  const ToyStudy study({.views = 2});
  const auto whole = hash_tree(study.generate("whole"));
  const Names shards = make_shards(study, 2);
  const Path manifest = Path(shards[1]) / "manifest.csv";
  Names lines = split(read_file(manifest), '\n');
  for (const std::size_t column : {0, 3, 9}) {
    std::ranges::sort(lines.begin() + 1, lines.end(), std::greater(),
                      [&](const std::string& line) { return split(line, ',')[column]; });
    write_file(manifest, join(lines, "\r\n"));
    const Path out = study / fmt::format("merged{}", column);
    CHECK(merge(shards, out).status == 0);
    CHECK((hash_tree(out) == whole));
  }
  lines.back().replace(lines.back().find(".png,", lines.back().find("masks/")), 5, ".png,my_");
  write_file(manifest, join(lines, "\n"));
  check_refused(shards, study / "edited", {"manifest.csv, line", "edited"});
}

TEST_CASE("merge refuses shards that selected from different photos") {
  const ToyStudy study({.conditions = "full = []"});
  const Path first = study.generate("first", {"--shard", "0/2"});
  const std::string name = fs::directory_iterator(first / "masks")->path().filename().string();
  fs::remove(study / "photos" / name.substr(name.find_first_of("123456789")));
  check_refused({first, study.generate("second", {"--shard", "1/2"})}, study / "merged", {"their sources"});
}

TEST_CASE("merging again finishes an interrupted merge") {
  const ToyStudy study;
  const Names shards = make_shards(study, 2);
  const Path out = study / "merged";
  REQUIRE(merge(shards, out).status == 0);
  const auto whole = hash_tree(out);
  fs::remove(out / "manifest.csv");
  fs::remove_all(out / "masks");
  CHECK(run_stimforge({"verify", out}).status == 1);
  CHECK(merge(shards, out).status == 0);
  CHECK((hash_tree(out) == whole));
}

TEST_CASE("a shard never passes for a set, and keeps its folder to itself") {
  const ToyStudy study;
  const Path shard = study.generate("shard", {"--shard", "0/2", "--conditions", "full"});
  const auto before = hash_tree(shard);
  check_mentions(run_stimforge({"verify", shard}).err, {"only shard 0/2"});
  for (const Names& flags : {Names{"--shard", "1/2", "--conditions", "full"}, {"--shard", "0/2"}, {}})
    check_mentions(study.run("generate", "shard", flags).err, {"holds shard 0/2"});
  CHECK((hash_tree(shard) == before));
}

TEST_CASE("a malformed --shard is wrong usage") {
  const ToyStudy study;
  for (const std::string text : {"2/2", "1", "0/0", "a/b", "1/", "0/2/3", "0/100001"}) {
    const Outcome outcome = study.run("generate", "out", {"--shard", text});
    CHECK(outcome.status == 2);
    check_mentions(outcome.err, {"--shard", text});
  }
}

}  // namespace
}  // namespace stimforge::test
