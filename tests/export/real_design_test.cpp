#include "export/exported.hpp"
#include "stimforge/dataset/annotations.hpp"

namespace stimforge::test {
namespace {

using Counts = std::set<int>;

/// By the annotations themselves: the categories in a source's frame, and anywhere in its donors' photos.
std::map<std::string, std::set<std::string>> shown_by_source(const Dataset& coco, const Rows& stimuli) {
  std::map<std::string, std::set<std::string>> shown;
  for (const ManifestRow& row : stimuli) {
    const auto number = [&](const char* column) { return std::stod(row.at(column)); };
    const cv::Rect2d frame(number("crop_x"), number("crop_y"), number("crop_width"), number("crop_height"));
    for (const Instance& instance : coco.instances) {
      const std::string& photo = coco.photo_of(instance).id;
      if (photo == row.at("donor_image_id") ||
          (photo == row.at("image_id") && coco.outline(instance).area_within(frame) > 0))
        shown[row.at("source_id")].insert(coco.categories[instance.category]);
    }
  }
  return shown;
}

TEST_CASE("on real photos, no distractor is visible, no choice is cut from the set, and the balance holds") {
  SKIP_WITHOUT_SHARED("coco/instances.json");
  const Scratch folder;
  const Path annotations = shared_path("coco/instances.json");
  const Path images = shared_path("coco/images");
  REQUIRE(run_stimforge({"generate", "contexts", "--annotations", annotations, "--images", images,
                         "--conditions", "full,incongruent", "--out", folder / "set"})
              .status == 0);
  const Rows stimuli = read_rows(folder / "set/manifest.csv");
  const auto shown = shown_by_source(read_annotations(annotations, images), stimuli);
  const Exported out(folder / "set", folder / "out", {"--lists", "9"});

  const std::set<std::string> categories = values_of(stimuli, "category");
  const auto shows_several = [&](const auto& source) {
    return std::ranges::count_if(source.second,
                                 [&](const std::string& name) { return categories.contains(name); }) > 1;
  };
  REQUIRE(std::ranges::count_if(shown, shows_several) >= 5);
  CHECK(std::ranges::none_of(out.trials, [&](const ManifestRow& row) {
    return shown.at(row.at("source_id")).contains(row.at("distractor"));
  }));

  const Rows choices = rows_with(read_rows(out.folder / "credits.csv"), "used_as", "choice");
  CHECK(values_of(choices, "used_in") == categories);
  for (const std::string& photo : values_of(choices, "image_id"))
    CHECK_FALSE((values_of(stimuli, "image_id").contains(photo) ||
                 values_of(stimuli, "donor_image_id").contains(photo)));

  CHECK(out.trials.size() == 120 * 9);
  CHECK(counts_of(out.trials, {"stimulus_id"}) == Counts{9});
  CHECK(counts_of(out.trials, {"condition", "target", "distractor"}) == Counts{6});
  CHECK(counts_of(out.trials, {"block_number", "source_id"}) == Counts{1});
  CHECK(counts_of(out.trials, {"block_number", "target"}) == Counts{6});
  CHECK(counts_of(out.trials, {"block_number", "distractor"}) == Counts{6});
  CHECK(counts_of(out.trials, {"block_number", "condition"}) == Counts{30});
  CHECK(tally(rows_with(out.trials, "condition", "full"), {"source_id", "distractor"}) ==
        tally(rows_with(out.trials, "condition", "incongruent"), {"source_id", "distractor"}));
  CHECK(counts_of(out.trials, {"condition", "target", "correct_side"}) == Counts{27});
  CHECK(counts_of(out.trials, {"list_number", "target", "correct_side"}) == Counts{6});

  const Exported all(folder / "set", folder / "all", {"--task", "categorize"});
  const auto played = all.played();
  for (std::size_t i = 0; i < played.size(); ++i) {
    const std::set<std::string>& visible = shown.at(all.trials[i].at("source_id"));
    CHECK(std::ranges::count_if(played[i]["response"]["options"], [&](const nlohmann::json& option) {
            return visible.contains(option["choice"].get<std::string>());
          }) == 1);
  }
}

}  // namespace
}  // namespace stimforge::test
