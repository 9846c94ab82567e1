#include <tbb/global_control.h>

#include "imageset/sets.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/review/contact_sheet.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/imageset/verify.hpp"
#include "stimforge/io/image.hpp"
#include "support/about.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;

struct SmallSet {
  SyntheticCoco coco;
  Scratch scratch;
  Path out = scratch / "set";
  std::string notes;
  Progress progress{[](std::size_t, std::size_t) {},
                    [this](const std::string& note) { notes += note + '\n'; }};

  SmallSet() {
    coco.add_plain("bear", 2);
    coco.add_plain("dog", 2);
    coco.add_scenes(9);
  }
  [[nodiscard]] Plan plan(const Overrides& overrides = {}) const {
    return make_plan(recipe_of(small_recipe), inputs_of(coco), overrides);
  }
  [[nodiscard]] std::map<Path, std::string> reference() const {
    generate(plan(), scratch / "reference");
    return contents_of(scratch / "reference");
  }
};

}  // namespace

TEST_CASE_FIXTURE(SmallSet,
                  "threads and subsets of conditions change no byte, and a subset grows into the whole") {
  const auto whole = reference();
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  CHECK(generate(plan(), out, {"textured", "soft"}).stimuli == 8);
  for (const auto& [path, hash] : contents_of(out))
    CHECK((!path.has_parent_path() || whole.at(path) == hash));
  CHECK(generate(plan(), out, {"full"}).stimuli == 12);
  CHECK(generate(plan(), out).kept == 12);
  CHECK(contents_of(out) == whole);
}

TEST_CASE_FIXTURE(SmallSet, "a set cut short at any source is unfinished until it is run again") {
  const auto whole = reference();
  for (std::size_t stop = 0; stop <= 24; stop += 6) {
    fs::remove_all(out);
    progress.advance = [&](std::size_t done, std::size_t) { done >= stop ? fail("stopped") : void(); };
    CHECK(error_of([&] { generate(plan(), out, {}, progress); }) == "stopped");
    check_mentions(error_of([&] { Imageset{out}; }), {"unfinished"});
    append_file(out / set_files::journal, "dog4Full,images/\"half a li");
    CHECK(generate(plan(), out).kept >= stop);
    CHECK(contents_of(out) == whole);
  }
}

TEST_CASE_FIXTURE(SmallSet,
                  "a corrupt photo is named, the rest are finished, and a rerun completes the set") {
  const auto whole = reference();
  const std::string photo = read_file(coco.photo(2));
  write_file(coco.photo(2), photo.substr(0, 500));
  check_mentions(error_of([&] { generate(plan(), out, {}, progress); }), {"unfinished", "1 of its sources"});
  check_mentions(notes, {"2.png", "ends early"});
  CHECK(Table::read(out / set_files::manifest).rows() == 18);
  check_mentions(error_of([&] { Imageset{out}; }), {"unfinished"});
  write_file(coco.photo(2), photo);
  CHECK(generate(plan(), out).kept == 18);
  CHECK(contents_of(out) == whole);
}

TEST_CASE_FIXTURE(SmallSet, "a folder that holds anything else is refused and left untouched") {
  Overrides other;
  std::string cause;
  SUBCASE("the user's files") {
    write_file(out / "images/mine.png", "mine");
    cause = "not empty";
  }
  SUBCASE("the user's recipe") {
    write_file(out / set_files::recipe, small_recipe);
    cause = "not an imageset";
  }
  SUBCASE("another seed") {
    generate(plan(), out);
    other.seed = 1;
    cause = "seed = 1";
  }
  SUBCASE("other donors") {
    generate(plan(), out);
    fs::remove(coco.photo(std::stoi(plan().sources[0].donors.at(DonorKind::incongruent)[0].id)));
    cause = "other sources, donors";
  }
  SUBCASE("a photo that has changed") {
    generate(plan(), out);
    write_file(coco.photo(3), read_file(coco.photo(4)));
    cause = "has changed";
  }
  SUBCASE("a donor that has changed") {
    generate(plan(), out);
    write_file(coco.photo(std::stoi(plan().sources[0].donors.at(DonorKind::incongruent)[0].id)),
               read_file(coco.photo(1)));
    cause = "has changed";
  }
  SUBCASE("a veto written into the set") {
    generate(plan(), out);
    write_file(out / set_files::selection,
               replaced(read_file(out / set_files::selection), "bear1,,", "bear1,yes,"));
    cause = "--selection";
  }
  SUBCASE("columns added to the manifest") {
    generate(plan(), out);
    write_file(out / set_files::manifest,
               replaced(read_file(out / set_files::manifest), "mesh_credit", "my_notes"));
    cause = "edited";
  }
  const auto before = contents_of(out);
  check_mentions(error_of([&] { generate(plan(other), out); }), {out.string(), cause});
  CHECK(contents_of(out) == before);
}

TEST_CASE_FIXTURE(SmallSet, "two runs cannot share a folder") {
  const FolderClaim other(out);
  check_mentions(error_of([&] { generate(plan(), out); }), {"another run"});
}

TEST_CASE_FIXTURE(SmallSet,
                  "verify finds changed, missing and stray files, and a rebuild finds a changed label") {
  generate(plan(), scratch / "moved");
  fs::rename(scratch / "moved", out);
  verify_files(out);
  verify_rebuild(out, inputs_of(coco), builtin_operators());

  const std::string manifest = read_file(out / set_files::manifest);
  write_file(out / set_files::manifest, replaced(manifest, "full,bear", "full,dog"));
  check_mentions(error_of([&] { verify_files(out); }), {"faults: 1"});
  CHECK_FALSE(error_of([&] { verify_rebuild(out, inputs_of(coco), builtin_operators(), progress); }).empty());
  write_file(out / set_files::manifest, manifest.substr(0, manifest.rfind("dog4Textured,")));
  check_mentions(error_of([&] { Imageset{out}; }), {"23 stimuli", "24"});

  write_file(out / set_files::manifest, manifest);
  append_file(out / "images/bear1Full.png", "x");
  fs::rename(out / "masks/dog3.png", out / "images/stray.png");
  check_mentions(error_of([&] { verify_files(out, progress); }), {"faults: 3"});
  check_mentions(notes,
                 {"another category", "bear1Full.png differs", "dog3.png is missing", "stray.png is not in"});
  fs::remove(out / "images/stray.png");
  generate(plan(), out);
  CHECK(contents_of(out) == reference());
}

TEST_CASE_FIXTURE(SmallSet,
                  "views multiply only the conditions that draw something, each with its own donor") {
  Overrides overrides;
  overrides.views = 2;
  generate(plan(overrides), out);
  const Imageset set(out);
  std::set<std::string> hashes;
  std::set<std::string> donors;
  for (std::size_t row = 0; row < set.size(); ++row) {
    hashes.insert(set.cell(row, "sha256"));
    donors.insert(set.cell(row, "donor_image_id"));
  }
  CHECK(set.size() == 4 * (2 + 2 * 4));
  CHECK(hashes.size() == set.size());
  CHECK(donors.size() == 8 + 1);
}

TEST_CASE_FIXTURE(SmallSet, "a contact sheet never loses the user's edits") {
  write_contact_sheet(plan(), out);
  const Path file = out / set_files::selection;
  append_file(file, ",,,,,,,,,,,,,\n");
  const std::string edited = read_file(file);
  check_mentions(error_of([&] { write_contact_sheet(plan(), out); }), {"--selection"});
  write_contact_sheet(plan(), out, file);
  CHECK(read_file(out / "selection.1.csv") == edited);
  check_mentions(error_of([&] { write_contact_sheet(plan(), coco.images()); }), {"left untouched"});
}

TEST_CASE_FIXTURE(SmallSet, "a contact sheet shows the donor of every view") {
  Overrides overrides;
  overrides.views = 2;
  const Plan two_views = plan(overrides);
  write_contact_sheet(two_views, out);
  const std::string page = read_file(out / set_files::gallery);
  for (const Source& source : two_views.sources) {
    for (int view = 0; const Donor& donor : source.donors.at(DonorKind::incongruent))
      check_mentions(page, {fmt::format(R"("donor, view {}","donor_image_id":"{}")", ++view, donor.id)});
  }
  CHECK(contents_of(out / "previews").size() == 4 * (2 + 2));
}

TEST_CASE_FIXTURE(SmallSet, "a contact sheet drops the previews of a vetoed source") {
  coco.add_plain("bear", 1);
  write_contact_sheet(plan(), out);
  const std::string vetoed = plan().sources[0].id;
  const Path file = out / set_files::selection;
  write_file(file, replaced(read_file(file), vetoed + ",,", vetoed + ",yes,"));
  write_file(out / "previews/figure_1.png", "mine");
  write_contact_sheet(make_plan(recipe_of(small_recipe), inputs_of(coco, file)), out, file);
  CHECK_FALSE(fs::exists(out / "previews" / (vetoed + "_0.png")));
  CHECK(contents_of(out / "previews").size() == 4 * 3 + 1);
}

TEST_CASE_FIXTURE(SmallSet, "a contact sheet and a verification report their progress, and can be stopped") {
  generate(plan(), out);
  progress.advance = [](std::size_t done, std::size_t total) { done == 2 ? fail("2 of {}", total) : void(); };
  CHECK(error_of([&] { verify(out, {}, builtin_operators(), progress); }) == "2 of 4");
  CHECK(error_of([&] { write_contact_sheet(plan(), scratch / "sheet", {}, progress); }) == "2 of 4");
}

TEST_CASE_FIXTURE(SmallSet, "a stimulus with two donors credits both") {
  const Plan two =
      make_plan(recipe_of(small_recipe + "both = ['swap', 'swap donor=congruent']"), inputs_of(coco));
  generate(two, out, {"both"});
  const Imageset set(out);
  const auto& donors = two.sources[0].donors;
  CHECK(set.cell(0, "donor_image_id") ==
        donors.at(DonorKind::incongruent)[0].id + '|' + donors.at(DonorKind::congruent)[0].id);
  CHECK(split(set.cell(0, "donor_license"), '|').size() == 2);
  CHECK(generate(two, out, {"both"}).kept == 4);
}

TEST_CASE("odd category names stay text in the manifest and the gallery, and ids stay plain") {
  SyntheticCoco coco;
  const std::vector<std::string> names = {"</script><b>bear", "=1+2", "bear, \"brown\"", "Bär 熊", "熊"};
  for (const std::string& name : names) coco.add_plain(name, 2);
  coco.add_scenes(2);
  const Scratch scratch;
  generate(make_plan(recipe_of(small_recipe), inputs_of(coco)), scratch.path(), {"full"});
  const Imageset set(scratch.path());
  for (std::size_t row = 0; row < set.size(); ++row) {
    CHECK(set.cell(row, "category") == names[row / 2]);
    CHECK(letters_and_digits(set.cell(row, "stimulus_id")) == set.cell(row, "stimulus_id"));
  }
  CHECK(read_file(scratch / set_files::manifest).find(",=1+2") == std::string::npos);
  CHECK(read_file(scratch / set_files::gallery).find("<b>bear") == std::string::npos);
  verify_rebuild(set.folder(), inputs_of(coco), builtin_operators());
}

TEST_CASE_FIXTURE(SmallSet,
                  "a folder of the user's own images is the source of a recipe, or of one condition") {
  const Path own = scratch / "own";
  for (const std::string name : {"bear/one", "Dog/two words"})
    write_file(own / (name + ".PNG"), encode_png(textured_image({96, 48}, 3, 1)));
  write_file(own / "bear/one.mask.png", encode_png(blob_mask({96, 48})));

  const std::string collected =
      fmt::format("art = {{ folder = {}, pad = 255, steps = ['blur'] }}", toml_quote(own.generic_string()));
  generate(make_plan(recipe_of(small_recipe + collected), inputs_of(coco)), out);
  const Imageset set(out);
  REQUIRE(set.size() == 26);
  CHECK(set.cell(25, "condition") == "art");
  CHECK(set.cell(25, "category") == "dog");
  CHECK(set.mask_path(25).empty());
  CHECK(max_difference(set.load(24).mask.rowRange(24, 72), blob_mask({96, 48})) == 0);
  CHECK(set.load(24).image.at<float>(0, 0) == about(255));
  verify_rebuild(set.folder(), inputs_of(coco), builtin_operators());
  fs::copy(own, scratch / "moved", fs::copy_options::recursive);
  CHECK(generate(make_plan(recipe_of(small_recipe + replaced(collected, own.generic_string(),
                                                             (scratch / "moved").generic_string())),
                           inputs_of(coco)),
                 out)
            .kept == 26);

  const Recipe swapped = recipe_of(
      "[select]\nper_category = 'all'\n[frame]\ncrop = 'whole'\n[conditions]\nfull = []\nb = ['swap']");
  check_mentions(error_of([&] { generate(make_plan(swapped, {.images = own}), scratch / "second"); }),
                 {"--backgrounds"});
  const Plan from_folder = make_plan(swapped, {.images = own, .backgrounds = coco.images()});
  CHECK_FALSE(error_of([&] { generate(from_folder, scratch / "second", {}, progress); }).empty());
  check_mentions(notes, {"DogTwoWords", "needs an object mask"});
  CHECK(Table::read(scratch / "second" / set_files::manifest).rows() == 3);
}

}  // namespace stimforge::test
