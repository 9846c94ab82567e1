// zhang2020 and imagenet9, and the donors that the second needs.
#include <map>
#include <set>

#include "geometry/saved.hpp"
#include "imageset/rows.hpp"
#include "imageset/sets.hpp"
#include "stimforge/selection/selection_table.hpp"
#include "support/about.hpp"

namespace stimforge::test {
namespace {

Recipe imagenet9_of(const std::vector<std::string>& categories, int count) {
  Recipe recipe = load_recipe("imagenet9", builtin_operators());
  recipe.select.categories = categories;
  recipe.select.per_category = count;
  return recipe;
}

}  // namespace

TEST_CASE(
    "donors by category show the same, the next or an evenly drawn category, with its object tiled over") {
  const std::vector<std::string> categories = {"dog", "bird", "car"};
  SyntheticCoco coco;
  for (const std::string& category : categories) coco.add_plain(category, 4);
  const Plan plan = make_plan(imagenet9_of(categories, 3), inputs_of(coco));
  std::set<std::pair<std::string, std::string>> random_pairs;
  for (const Source& source : plan.sources) {
    const auto own = std::ranges::find(categories, source.category) - categories.begin();
    CHECK(source.donors.at(DonorKind::same_category)[0].category == source.category);
    CHECK(source.donors.at(DonorKind::next_category)[0].category == categories[(own + 1) % 3]);
    random_pairs.emplace(source.category, source.donors.at(DonorKind::random_category)[0].category);
    for (const auto& [kind, donors] : source.donors) {
      const Dataset& pool = *plan.donor_pool;
      const Photo& photo = pool.photos[donors[0].photo];
      const Instance& object = pool.instances[photo.instances[0]];
      const cv::Rect box = pool.outline(object).box();
      CHECK(photo.id != source.photo().id);
      CHECK(pool.categories[object.category] == donors[0].category);
      CHECK((donors[0].erased & box) == box);
      CHECK(mean_difference(read_donor(pool, donors[0], false)(box),
                            read_image(pool.path_of(photo)).pixels(box)) > 5);
    }
  }
  CHECK(random_pairs.size() == 9);

  const Scratch scratch;
  generate(plan, scratch / "first");
  generate(make_plan(imagenet9_of(categories, 3), inputs_of(coco, scratch / "first/selection.csv")),
           scratch / "second");
  CHECK(contents_of(scratch / "first") == contents_of(scratch / "second"));
  const Table manifest = Table::read(scratch / "first/manifest.csv");
  REQUIRE(manifest.rows() == 9 * 8);
  for (std::size_t index = 0; index < manifest.rows(); ++index) {
    const ManifestRow row = manifest_row(manifest, index);
    CHECK(row.at("donor_category").empty() != row.at("condition").starts_with("mixed"));
  }
}

TEST_CASE("a category with one photo cannot give a background to itself") {
  SyntheticCoco coco;
  coco.add_plain("dog", 1);
  check_mentions(error_of([&] { make_plan(imagenet9_of({"dog"}, 1), inputs_of(coco)); }),
                 {"no other photo", "dog"});
}

TEST_CASE("zhang2020 selects only objects that every condition can use") {
  SKIP_WITHOUT_SHARED("coco");
  Recipe recipe = load_recipe("zhang2020", builtin_operators());
  recipe.select.categories = {"bird", "car"};
  recipe.select.per_category = 1;
  recipe.frame.size = {160, 128};
  const Scratch scratch;
  generate(make_plan(recipe, {shared_path("coco/instances.json"), shared_path("coco/images")}),
           scratch.path());
  const Table manifest = Table::read(scratch / "manifest.csv");
  REQUIRE(manifest.rows() == 2 * 24);
  for (std::size_t index = 0; index < manifest.rows(); ++index) {
    const ManifestRow row = manifest_row(manifest, index);
    if (row.at("condition") == "ratio_16") CHECK(std::stod(row.at("context_ratio")) == about(16, 0.04));
  }
}

}  // namespace stimforge::test
