// A set's selection may change only where no stimulus of it is touched.
#include "imageset/own_images.hpp"

namespace stimforge::test {

namespace fs = std::filesystem;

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
  verify_files(out);
  verify_rebuild(out, with_scenes, builtin_operators());
}

TEST_CASE_FIXTURE(OwnImages,
                  "conditions without donors need no backgrounds, and the rest can be added later") {
  check_mentions(error_of([&] { run(plain, out); }), {"swapped", "--backgrounds"});
  CHECK_FALSE(fs::exists(out));
  CHECK(run(plain, out, {"full"}).stimuli == 4);
  verify_rebuild(out, plain, builtin_operators());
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
