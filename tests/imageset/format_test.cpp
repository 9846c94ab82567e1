// format_1/ and format_2/ are as those format versions wrote them, with an earlier PNG encoder. Every later
// release must open them, so never regenerate them.
#include "imageset/own_images.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/merge.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/imageset/store/set_record.hpp"
#include "stimforge/imageset/verify.hpp"
#include "stimforge/selection/selection_table.hpp"

namespace stimforge::test {

TEST_CASE("a set, recipe and selection of format version 1 open whole") {
  const Path folder = source_path("tests/imageset/format_1");
  const Imageset set(folder);
  CHECK(verify(folder, {}, builtin_operators()).stimuli == 3);
  REQUIRE(set.size() == 3);
  CHECK(set.cell(2, "condition") == "soft_2");
  CHECK(set.load(2).pixels_per_degree == 2);

  const Path sources = source_path("assets/demo");
  const Plan plan = make_plan(load_recipe(folder / set_files::recipe, builtin_operators()),
                              {.annotations = sources / "instances.json",
                               .images = sources,
                               .selection = folder / set_files::selection});
  CHECK(selection_digest(plan.sources) == read_set_record(folder).selection_digest);
  check_mentions(to_string(plan.recipe.conditions.at(2).chain.at(1)),
                 {"blur region=boundary reach=1px sigma=2px"});
}

TEST_CASE("parameters without effect are errors, which a recipe of format version 1 is spared") {
  for (const std::string step : {"eidolon coherence=1 grain=7px", "eidolon grain={5,7}px", "place level=90",
                                 "texture join=true", "blur stream=a", "gaussian_noise color=true"}) {
    const std::string text = fmt::format("[conditions]\na = ['{}']", step);
    check_mentions(error_of([&] { recipe_of(text); }), {"line 2", "has no effect"});
    const Recipe old = recipe_of("format_version = 1\n" + text);
    const Step& migrated = old.conditions.at(0).chain.at(0);
    CHECK(to_string(migrated) == to_string(default_step(migrated.op)));
    CHECK(resolved_toml(recipe_of(resolved_toml(old))) == resolved_toml(old));
  }
  const Recipe swept = recipe_of("[conditions]\na = ['eidolon coherence={1,0.3} grain=7px']");
  check_mentions(to_string(swept.conditions.at(1).chain.at(0)), {"grain=7px"});
  const Recipe old = recipe_of("format_version = 1\n[conditions]\na = ['scramble_phase']");
  check_mentions(to_string(old.conditions.at(0).chain.at(0)), {"borders=wrap"});
}

TEST_CASE("a rerun on a set of format version 1 never mixes old and new pixels") {
  const TemporaryFolder temporary;
  const Path folder = temporary.path() / "set";
  std::filesystem::copy(source_path("tests/imageset/format_1"), folder,
                        std::filesystem::copy_options::recursive);
  const Path sources = source_path("assets/demo");
  const Inputs inputs{.annotations = sources / "instances.json",
                      .images = sources,
                      .selection = folder / set_files::selection};
  const Plan plan = make_plan(load_recipe(folder / set_files::recipe, builtin_operators()), inputs);
  const Path lost = folder / "images/cup2Soft1.png";

  SUBCASE("a whole set is left as it is") {
    const auto before = contents_of(folder);
    CHECK(generate(plan, folder).kept == 3);
    CHECK(contents_of(folder) == before);
    CHECK(verify(folder, inputs, builtin_operators()).stimuli == 3);
  }
  SUBCASE("a set whose stimuli come out the same is completed") {
    std::filesystem::remove(lost);
    CHECK(generate(plan, folder).kept == 2);
    CHECK_FALSE(read_set_record(folder).is_earlier_format());
    CHECK(verify(folder, inputs, builtin_operators()).stimuli == 3);
  }
  SUBCASE("a set that this release would draw otherwise is refused") {
    const Path full = folder / "images/cup2Full.png";
    write_file(folder / set_files::manifest, replaced(read_file(folder / set_files::manifest),
                                                      sha256(read_file(full)), sha256(read_file(lost))));
    std::filesystem::rename(lost, full);
    const auto before = contents_of(folder);
    check_mentions(error_of([&] { generate(plan, folder); }), {"earlier release", "cup2Full"});
    CHECK(contents_of(folder) == before);
  }
}

TEST_CASE("shards of format version 2 are merged and extended, and join those of this release") {
  namespace fs = std::filesystem;
  const Scratch scratch;
  fs::copy(source_path("tests/imageset/format_2"), scratch / "old", fs::copy_options::recursive);
  const std::vector<Path> shards = {scratch / "old/0", scratch / "old/1"};
  const Path set = scratch / "set";
  const Path sources = source_path("assets/demo");
  const Inputs inputs{.annotations = sources / "instances.json", .images = sources};
  const std::string text = read_file(shards[0] / set_files::recipe);
  const std::string recipe = text.substr(0, text.find("[set]"));
  const auto plan = [&](const std::string& more) { return make_plan(recipe_of(recipe + more), inputs); };

  SUBCASE("as they are") {
    CHECK(merge_shards(shards, set, builtin_operators()) == 4);
    const auto before = contents_of(set);
    CHECK(verify(set, inputs, builtin_operators()).stimuli == 4);
    CHECK(generate(plan(""), set).kept == 4);
    CHECK(contents_of(set) == before);
    CHECK(generate(plan("gray = ['gray']"), set).kept == 4);
    CHECK(generate(plan("gray = ['gray']"), set).kept == 5);
    for (const auto& [name, digest] : before)
      CHECK((!name.has_parent_path() || contents_of(set).at(name) == digest));
  }
  SUBCASE("with one made anew") {
    fs::remove_all(shards[1]);
    const Path selection = shards[0] / set_files::selection;
    write_file(selection, replaced(read_file(selection), ",size_deg,", ",former_column,"));
    CHECK(generate(plan(""), shards[0], {}, {}, {0, 2}).kept == 3);
    generate(plan(""), shards[1], {}, {}, {1, 2});
    CHECK(merge_shards(shards, set, builtin_operators()) == 4);
  }
  CHECK(verify(set, inputs, builtin_operators()).is_rebuilt);
  CHECK_FALSE(read_set_record(set).is_earlier_format());
}

TEST_CASE_FIXTURE(OwnImages, "in a set without keys, only the source that failed may change") {
  steps = "full = []\nsoft = ['blur region=context']";
  std::filesystem::rename(own / "bear/a.mask.png", scratch / "mask.png");
  check_mentions(error_of([&] { run(plain, out); }), {"1 of its sources failed"});
  const std::string recipe = replaced(read_file(out / set_files::recipe), "failed = [\"bearA\"]\n", "");
  write_file(out / set_files::recipe,
             replaced(recipe, fmt::format("format_version = {}", format_version), "format_version = 2"));
  std::string manifest;
  for (const std::string& line : split(read_file(out / set_files::manifest), '\n'))
    manifest += line.substr(0, line.rfind(',')) + '\n';
  write_file(out / set_files::manifest, manifest);

  std::filesystem::rename(scratch / "mask.png", own / "bear/a.mask.png");
  SUBCASE("that one") {
    CHECK(run(plain, out).kept == 6);
    std::filesystem::remove_all(out / set_files::replaced);
    check_is_as_new(plain);
  }
  SUBCASE("another's photo") {
    write_file(own / "dog/c.png", read_file(own / "dog/d.png"));
    check_refused(plain, {}, {"c.png", "has changed"});
  }
  SUBCASE("another's soft levels") {
    write_file(own / "dog/c.mask.png", encode_png(cv::max(blob_mask({48, 48}), 60)));
    check_refused(plain, {}, {"dogCSoft", "otherwise"});
  }
}

}  // namespace stimforge::test
