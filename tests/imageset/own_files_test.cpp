#include "imageset/sets.hpp"
#include "stimforge/dataset/folder.hpp"
#include "stimforge/dataset/listing.hpp"
#include "stimforge/imageset/merge.hpp"
#include "stimforge/imageset/run/runner.hpp"
#include "stimforge/imageset/verify.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/selection/selection_table.hpp"
#include "support/process.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;

const std::string plain = "[select]\nper_category = 'all'\n[frame]\nsize = 48\n[conditions]\n";

struct OwnFiles {
  Scratch scratch;
  Path own = scratch / "project/own";
  Path out = scratch / "project/out";
  std::string notes;
  Progress progress{.note = [this](const std::string& note) { notes += note + '\n'; }};

  OwnFiles() {
    for (const char* name : {"cat/a.png", "cat/b.png"}) add(own / name);
  }
  static void add(const Path& path) { write_file(path, encode_png(textured_image({48, 48}, 3, 1))); }
  [[nodiscard]] Plan plan() const {
    return make_plan(recipe_of(plain + "full = []"), {.images = own}, {}, progress);
  }
};

TEST_CASE_FIXTURE(OwnFiles, "a category may be named like a number, and a veto may be saved as one") {
  add(own / "1.0/a.png");
  generate(plan(), out);
  CHECK(error_of([&] { verify_files(out); }).empty());
  write_file(scratch / "chosen.csv", "annotation_id,veto\n7.0,1.0\n8,\n");
  const SelectionRow row = read_selection(scratch / "chosen.csv").front();
  CHECK(row.annotation_id == "7");
  CHECK(row.veto == SelectionRow::Veto::asked);
}

TEST_CASE_FIXTURE(OwnFiles, "a file name that is not UTF-8 is refused") {
  SKIP_ON_WINDOWS("no file has such a name there");
  add(own / "cat/b\xE4r.png");
  check_mentions(error_of([&] { generate(plan(), out); }), {R"(cat/b\xE4r.png)", "UTF-8"});
}

TEST_CASE_FIXTURE(OwnFiles, "links are followed, but each folder is listed once") {
  SKIP_ON_WINDOWS("an ordinary user cannot make links there");
  add(scratch / "elsewhere/c.png");
  fs::create_directory_symlink(scratch / "elsewhere", own / "dog");
  fs::create_directory_symlink(scratch / "elsewhere", own / "hound");
  add(own / ".hidden/d.png");
  add(own / "cat/.d.png");
  fs::create_symlink("knot", own / "cat/knot");
  fs::create_directory_symlink("cat", own / "alias");
  fs::create_directory_symlink(".", own / "cat/self");
  fs::create_directory_symlink(scratch.path(), own / "cat/up");
  CHECK(list_files(own, image_endings) == std::vector<std::string>{"cat/a.png", "cat/b.png", "dog/c.png"});
}

TEST_CASE_FIXTURE(OwnFiles, "a mask is found whatever its letter case") {
  write_file(own / "cat/a.Mask.png", encode_png(blob_mask({48, 48})));
  const Dataset dataset = read_image_folder(own);
  CHECK(dataset.photos.size() == 2);
  CHECK_FALSE(dataset.outline(dataset.instances.front()).empty());
  // Where case does not count, a file cannot always take its own name in another case.
  fs::rename(own / "cat/a.Mask.png", own / "aside");
  fs::rename(own / "aside", own / "cat/a.mAsk.png");
  CHECK(read_image_folder(own).mask_files.front() == "cat/a.mAsk.png");
}

TEST_CASE_FIXTURE(OwnFiles, "an image in no category is named") {
  add(own / "stray.png");
  CHECK(plan().sources.size() == 2);
  check_mentions(notes, {"stray.png", "no category"});
}

TEST_CASE_FIXTURE(OwnFiles, "a set with a collection is merged, and verified after its project has moved") {
  // On Windows, a folder stays relative only if the working folder is on its drive.
  const Path working_folder = fs::current_path();
  fs::current_path(fs::temp_directory_path());
  add(scratch / "project/art/cat/c.png");
  write_file(scratch / "project/r.toml", plain + "full = []\nart = { folder = 'art' }");
  const Plan collected =
      make_plan(load_recipe(scratch / "project/r.toml", builtin_operators()), {.images = own});
  generate(collected, out);
  generate(collected, scratch / "first", {}, {}, {0, 2});
  generate(collected, scratch / "deeper/second", {}, {}, {1, 2});
  merge_shards({scratch / "first", scratch / "deeper/second"}, scratch / "project/merged",
               builtin_operators());
  CHECK(contents_of(scratch / "project/merged") == contents_of(out));
  const Path moved = scratch / "deeper/moved";
  fs::rename(scratch / "project", moved);
  CHECK(error_of([&] {
          verify_rebuild(moved / "out", {.images = moved / "own"}, builtin_operators());
        }).empty());
  fs::current_path(working_folder);
}

TEST_CASE_FIXTURE(OwnFiles, "a rerun notices a change to any part of a mesh") {
  const Path meshes = scratch / "meshes";
  write_file(meshes / "cat/m.obj",
             "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  write_file(meshes / "cat/m.mtl", "newmtl m\nmap_Kd m.png\n");
  add(meshes / "cat/m.png");
  const auto run = [&] {
    generate(make_plan(recipe_of(plain + "drawn = ['place']"), {.meshes = meshes, .backgrounds = own}), out);
  };
  run();
  for (const auto& [part, bytes] :
       {std::pair<std::string, std::string>{"cat/m.mtl", "newmtl m\nKd 1 0 0\nmap_Kd m.png\n"},
        {"cat/m.png", encode_png(blob_mask({48, 48}))}}) {
    const std::string original = read_file(meshes / part);
    write_file(meshes / part, bytes);
    check_mentions(error_of(run), {"has changed"});
    write_file(meshes / part, original);
    CHECK(error_of(run).empty());
  }
}

TEST_CASE_FIXTURE(OwnFiles, "an error of OpenCV or the file system fails its source alone") {
  const Plan both = plan();
  const auto conditions = both.recipe.find_conditions({});
  const auto work = [&](StimulusMaker&, const Condition&, ItemResult& result) {
    CV_Assert(result.item.source == &both.sources.front());
    fs::rename(scratch / "absent", out);
  };
  CHECK(run_items(
            both, SetTargets(both, conditions, {}), conditions, work, [](const ItemResult&) {}, progress)
            .sources.size() == 2);
  check_mentions(notes, {both.sources[0].id + " failed: full: ", both.sources[1].id + " failed: full: "});
}

TEST_CASE_FIXTURE(OwnFiles, "verify never passes over a request to download") {
  generate(plan(), out);
  CHECK(run_stimforge({"verify", out}).status == 0);
  CHECK(run_stimforge({"verify", out, "--download"}).status == 2);
}

TEST_CASE_FIXTURE(OwnFiles, "apply finds no object in an opaque alpha channel") {
  // One red pixel, as a 32-bit BMP with an alpha mask.
  std::string bmp = "BM";
  for (const std::uint32_t word : {74U, 0U, 70U, 56U, 1U, 1U, 0x200001U, 3U, 4U, 0U, 0U, 0U, 0U, 0xFF0000U,
                                   0xFF00U, 0xFFU, 0xFF000000U, 0xFFFF0000U})
    bmp.append(reinterpret_cast<const char*>(&word), sizeof word);
  write_file(scratch / "opaque.bmp", bmp);
  REQUIRE_FALSE(read_image(scratch / "opaque.bmp").alpha.empty());
  check_mentions(run_stimforge({"apply", scratch / "opaque.bmp", "--out", scratch / "a.png", "--mask-out",
                                scratch / "m.png"})
                     .err,
                 {"there is no mask"});
}

}  // namespace
}  // namespace stimforge::test
