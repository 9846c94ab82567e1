#include "stimforge/exports/export.hpp"

#include <set>

#include <opencv2/core.hpp>

#include "export/exported.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/dataset/coco/run_lengths.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/sha256.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;

const Names awkward = {"<b>bear</b> & <i>cub", "=1+2", R"(bear, "brown")", "Bär 熊", "[$(1)]"};

TEST_CASE("each trial shows the stimulus and the choices that its row names, under names that tell nothing") {
  const ToyStudy study({.categories = awkward});
  const Path set = study.generate("set");
  std::map<std::string, ManifestRow> stimuli;
  for (const ManifestRow& row : read_rows(set / "manifest.csv")) stimuli[row.at("stimulus_id")] = row;

  for (const std::string format : {"psychopy", "mworks", "jspsych"}) {
    const Path out = study / format;
    export_set(set, out, {format});
    std::map<std::string, std::string> choices;
    std::set<std::pair<std::string, std::string>> pairs;
    for (ManifestRow& trial : read_rows(out / "trials.csv")) {
      const ManifestRow& stimulus = stimuli.at(trial["stimulus_id"]);
      CHECK(sha256(read_file(out / trial["sample_image"])) == stimulus.at("sha256"));
      CHECK(trial["target"] == stimulus.at("category"));
      CHECK(trial["condition"] == stimulus.at("condition"));
      CHECK(trial[trial["correct_side"] + "_category"] == trial["target"]);
      CHECK(trial[trial["correct_side"] == "left" ? "right_category" : "left_category"] ==
            trial["distractor"]);
      for (const std::string side : {"left", "right"})
        CHECK(choices.try_emplace(trial[side + "_category"], trial[side + "_image"]).first->second ==
              trial[side + "_image"]);
      pairs.emplace(trial["stimulus_id"], trial["distractor"]);
    }
    CHECK(pairs.size() == 30 * 4);
    for (const std::string& name : awkward) CHECK(fs::exists(out / choices.at(name)));
    const auto images = hash_tree(out / "images");
    CHECK(images.size() == 30 + 5);
    for (const auto& [name, hash] : images) CHECK(name.find_first_not_of("0123456789abcdef") == 20);
    CHECK(read_file(out / "trials.csv").find(",=1+2") == std::string::npos);
  }
  CHECK(read_file(study / "psychopy/trials.csv").find("],") == std::string::npos);
}

TEST_CASE("every export carries the factors") {
  const ToyStudy study(
      {.conditions =
           "full = { factors.kind = '=plain' }\nsoft = ['blur sigma={blur:0.5,2}px region=context']"});
  const Path set = study.generate("set");
  for (const std::string& format : export_formats()) export_set(set, study / format, {format});
  for (const Path table : {"psychopy/trials.csv", "jspsych/trials.csv", "mworks/trials.csv",
                           "brainscore/stimulus_stimulus_set.csv"}) {
    std::set<Names> seen;
    for (const ManifestRow& row : read_rows(study / table))
      seen.insert({row.at("condition"), row.at("factor_kind"), row.at("factor_blur")});
    CHECK(seen == std::set<Names>{{"full", "=plain", ""}, {"soft_0.5", "", "0.5"}, {"soft_2", "", "2"}});
  }
  check_mentions(read_file(study / "coco/instances.json"),
                 {R"("factor_blur":0.5,"factor_kind":null)", R"("factor_blur":null,"factor_kind":"=plain")"});
}

TEST_CASE("every export credits the photos that it shows") {
  const ToyStudy study;
  std::string annotations = read_file(study / "instances.json");
  for (int id = 1; id <= 17; ++id) {
    const std::string name = fmt::format(R"("file_name": "{}.png")", id);
    annotations.insert(annotations.find(name),
                       fmt::format(R"("license": 1, "flickr_url": "photos.test/{}", )", id));
  }
  write_file(study / "instances.json",
             annotations.insert(1, R"("licenses": [{"id": 1, "name": "CC BY"}], )"));
  const Path set = study.generate("set");
  const Rows stimuli = read_rows(set / "manifest.csv");
  for (const std::string& format : export_formats()) {
    export_set(set, study / format, {format});
    const Rows credits = read_rows(study / format / "credits.csv");
    for (const ManifestRow& row : credits)
      CHECK((row.at("license") == "CC BY" && row.at("source_url") == "photos.test/" + row.at("image_id")));
    const auto photos = [&](const char* use) {
      return values_of(rows_with(credits, "used_as", use), "image_id");
    };
    CHECK(photos("source") == values_of(stimuli, "image_id"));
    CHECK(photos("background") == values_of(rows_with(stimuli, "condition", "swapped"), "donor_image_id"));
    CHECK(photos("choice").size() == (fs::exists(study / format / "trials.csv") ? 3 : 0));
  }
}

TEST_CASE("an export has the same bytes for the same seed, wherever and whenever the set was made") {
  const ToyStudy study;
  const Path set = study.generate("set");
  const Path copy = study.generate("copy");
  for (const Path& file : fs::directory_iterator(copy / "images")) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(99));
    fs::permissions(file, fs::perms::owner_read);
  }
  for (const std::string& format : export_formats()) {
    export_set(set, study / format, {format, 3});
    REQUIRE(run_export(copy, format, study / "twin" / format, {"--seed", "3", "--threads", "1"}).status == 0);
    CHECK((hash_tree(study / format) == hash_tree(study / "twin" / format)));
  }
  export_set(set, study / "other", {"mworks", 4});
  const auto order = [&](const std::string& out) {
    Names ids;
    for (ManifestRow& trial : read_rows(study / out / "trials.csv")) ids.push_back(trial["stimulus_id"]);
    return ids;
  };
  CHECK((order("other") != order("mworks")));
}

TEST_CASE("an export overwrites nothing, and a failed one leaves nothing") {
  const ToyStudy study;
  const Path set = study.generate("set");
  const Path out = study / "out";
  write_file(out / "UNFINISHED.stimforge-partial/images/left_by_a_kill.png", "");
  REQUIRE(run_export(set, "psychopy", out).status == 0);
  CHECK(hash_tree(out / "images").size() == 18 + 3);
  write_file(out / "data/session.csv", "precious");
  const auto before = hash_tree(study.path());
  CHECK(run_export(set, "psychopy", out).status == 0);
  for (const Path& taken : {out, set, study / "photos"})
    check_mentions(run_export(set, "psychopy", taken, {"--seed", "1"}).err, {"left untouched"});
  check_mentions(run_export(set, "jspsych", study / "new", {"--jspsych", set.string()}).err,
                 {"npm package jspsych@"});
  check_mentions(run_export(set, "mworks", study / "new", {"--choices", (study / "photos").string()}).err,
                 {"bear.png"});
  CHECK((hash_tree(study.path()) == before));

  write_file(Imageset(set).image_path(0), "damaged");
  check_mentions(run_export(set, "coco", study / "new").err, {"differs from its listed hash"});
  check_mentions(run_export(study.generate("shard", {"--shard", "0/2"}), "coco", study / "new").err,
                 {"only shard"});
  CHECK(hash_tree(study / "new").empty());
}

TEST_CASE("options that do not apply are wrong usage") {
  const ToyStudy study;
  const Path set = study.generate("set");
  const auto status = [&](const std::string& format, const Names& flags) {
    return run_export(set, format, study / "out", flags).status;
  };
  CHECK(status("psycopy", {}) == 2);
  CHECK(status("coco", {"--lists", "2"}) == 2);
  CHECK(status("mworks", {"--name", "a"}) == 2);
  CHECK(status("mworks", {"--choice-condition", "ful"}) == 2);
  for (const std::string name : {"../up", ".a", "a b"}) CHECK(status("brainscore", {"--name", name}) == 2);
}

TEST_CASE("a COCO export reads back with the set's names and masks") {
  const ToyStudy study({.categories = awkward});
  const Imageset set(study.generate("set"));
  export_set(set.folder(), study / "out", {"coco"});
  const Dataset dataset = read_coco(study / "out/instances.json", study / "out/images");
  REQUIRE(dataset.instances.size() == set.size());
  for (std::size_t row = 0; row < set.size(); ++row) {
    const Instance& instance = dataset.instances[row];
    CHECK(dataset.categories[instance.category] == set.cell(row, "category"));
    CHECK(sha256(read_file(dataset.path_of(dataset.photo_of(instance)))) == set.cell(row, "sha256"));
    CHECK(max_difference(dataset.outline(instance).pixels({0, 0, 64, 64}), set.load(row).mask >= 128) == 0);
  }
}

TEST_CASE("run lengths survive packing, also where the object meets the corners") {
  const cv::Size size(37, 90);
  for (const int level : {0, 110, 128, 150, 256}) {
    const RunMask mask = RunMask::from_pixels(textured_image(size, 1, level) >= level);
    CHECK((from_run_lengths(unpack_run_lengths(pack_run_lengths(to_run_lengths(mask, size))), size).runs ==
           mask.runs));
  }
}

TEST_CASE("a Brain-Score table has the benchmark's names beside the set's own") {
  const ToyStudy study({.categories = {"airplane", "=1+2"},
                        .conditions = "hvm = ['place']\noutline = ['place', 'outline']\ncoco_gray = []"});
  export_set(study.generate("set"), study / "out", {.format = "brainscore", .name = "Lab.Toy1"});
  std::vector<ManifestRow> rows = read_rows(study / "out/stimulus_Lab_Toy1.csv");
  REQUIRE(rows.size() == 12);
  const auto names = [](ManifestRow& row) {
    return join({row["category"], row["object_label"], row["object_style"], row["stimulus_source"]}, " ");
  };
  CHECK(names(rows[0]) == "airplane plane original Silhouette");
  CHECK(names(rows[11]) == "=1+2 =1+2 cocogray COCOGray");
  CHECK(rows[0]["background_id"] == rows[1]["background_id"]);
  CHECK(rows[0]["background_id"] != rows[3]["background_id"]);
  CHECK(rows[2]["background_id"] == "0");
  CHECK_FALSE(rows[0].contains("image_id"));
}

}  // namespace
}  // namespace stimforge::test
