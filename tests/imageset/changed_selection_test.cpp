// A set's selection may change only where no stimulus of it is touched.
#include "imageset/sets.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/imageset/verify.hpp"
#include "stimforge/io/image.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;

/// Four images of the user's own, and three scenes, so that one donor is used twice.
struct OwnImages {
  Scratch scratch;
  Path own = scratch / "own";
  Path out = scratch / "set";
  Inputs plain{.images = own};
  Inputs with_scenes{.images = own, .backgrounds = scratch / "scenes"};

  OwnImages() {
    for (int seed = 0; const std::string name : {"bear/a", "bear/b", "dog/c", "dog/d"}) {
      write_file(own / (name + ".png"), encode_png(textured_image({48, 48}, 3, ++seed)));
      write_file(own / (name + ".mask.png"), encode_png(blob_mask({48, 48})));
    }
    for (int seed = 10; seed < 13; ++seed)
      write_file(scratch / fmt::format("scenes/{}.png", seed), encode_png(textured_image({48, 48}, 3, seed)));
  }

  static GenerateSummary run(const Inputs& inputs, const Path& folder,
                             const std::vector<std::string>& conditions = {}) {
    const Recipe recipe = recipe_of(
        "[select]\nper_category = 'all'\n[frame]\nsize = 48\ncrop = 'whole'\n[conditions]\nfull = "
        "[]\nswapped = ['swap']");
    return generate(make_plan(recipe, inputs), folder, conditions);
  }

  void remove_image(const std::string& name) const {
    for (const char* ending : {".png", ".mask.png"}) fs::remove(own / (name + ending));
  }

  /// The earlier selection is kept beside the new one.
  void check_is_as_new(const Inputs& inputs, const std::vector<std::string>& conditions = {}) const {
    run(inputs, scratch / "new", conditions);
    CHECK(fs::remove(out / "selection.1.csv"));
    CHECK(contents_of(out) == contents_of(scratch / "new"));
  }

  void check_refused(const Inputs& inputs, const std::vector<std::string>& conditions = {}) const {
    const auto before = contents_of(out);
    check_mentions(error_of([&] { run(inputs, out, conditions); }), {"other sources", "--selection"});
    CHECK(contents_of(out) == before);
  }
};

}  // namespace

TEST_CASE_FIXTURE(OwnImages,
                  "a set is finished once its corrupt image is removed, but a good one must stay") {
  write_file(own / "bear/a.png", "corrupt");
  check_mentions(error_of([&] { run(plain, out, {"full"}); }), {"unfinished"});
  SUBCASE("the corrupt one") {
    remove_image("bear/a");
    CHECK(run(plain, out, {"full"}).kept == 3);
    check_is_as_new(plain, {"full"});
    fs::copy(own / "bear/b.png", own / "bear/e.png");
    check_refused(plain, {"full"});
  }
  SUBCASE("a good one") {
    remove_image("dog/c");
    check_refused(plain, {"full"});
  }
}

TEST_CASE_FIXTURE(OwnImages,
                  "a veto on a source that failed finishes the set, and the others keep their donors") {
  write_file(own / "bear/a.png", "corrupt");
  check_mentions(error_of([&] { run(with_scenes, out); }), {"unfinished"});
  remove_image("bear/a");
  check_refused(with_scenes);

  Inputs vetoed = with_scenes;
  vetoed.selection = out / set_files::selection;
  write_file(vetoed.selection, replaced(read_file(vetoed.selection), ",,bear,bear/a", ",yes,bear,bear/a"));
  const auto images = contents_of(out / "images");
  // The one whose donor is no longer reused gets a new row.
  CHECK(run(vetoed, out).kept == 5);
  CHECK(contents_of(out / "images") == images);
  verify_files(Imageset(out));
  verify_rebuild(Imageset(out), with_scenes, builtin_operators());
}

TEST_CASE_FIXTURE(OwnImages,
                  "conditions without donors need no backgrounds, and the rest can be added later") {
  check_mentions(error_of([&] { run(plain, out); }), {"swapped", "--backgrounds"});
  CHECK_FALSE(fs::exists(out));
  CHECK(run(plain, out, {"full"}).stimuli == 4);
  verify_rebuild(Imageset(out), plain, builtin_operators());
  CHECK(run(with_scenes, out).kept == 4);
  check_is_as_new(with_scenes);
  check_mentions(error_of([&] { run(plain, out, {"full"}); }), {"swapped", "--backgrounds"});
}

TEST_CASE_FIXTURE(OwnImages, "donors that a set has chosen stay, even before any is used") {
  run(with_scenes, out, {"full"});
  check_refused(plain, {"full"});
  fs::remove(scratch / "scenes/10.png");
  check_refused(with_scenes);
}

}  // namespace stimforge::test
