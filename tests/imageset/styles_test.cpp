#include <tbb/global_control.h>

#include "imageset/sets.hpp"
#include "stimforge/imageset/verify.hpp"

namespace stimforge::test {
namespace {

Plan small_plan(const std::string& recipe_name, const Inputs& inputs) {
  Recipe recipe = load_recipe(recipe_name, builtin_operators());
  recipe.frame.size = {160, 160};
  recipe.select.categories.clear();
  recipe.select.per_category = 1;
  recipe.views = std::min(recipe.views, 2);
  return make_plan(recipe, inputs);
}

}  // namespace

TEST_CASE("the thirteen styles are the same bytes on one thread, a few conditions at a time") {
  const Plan plan =
      small_plan("styles", {source_path("assets/demo/instances.json"), source_path("assets/demo")});
  const Scratch scratch;
  CHECK(generate(plan, scratch / "whole").stimuli == 2 * 13);
  const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  generate(plan, scratch / "parts", {"skeleton", "sketch", "tdw"});
  generate(plan, scratch / "parts", {"outline", "mosaic"});
  CHECK(generate(plan, scratch / "parts").kept == 2 * 5);
  CHECK(contents_of(scratch / "parts") == contents_of(scratch / "whole"));

  const Imageset set(scratch / "whole");
  std::map<std::string, std::set<std::string>> by_background;
  for (std::size_t row = 0; row < set.size(); ++row)
    by_background[set.cell(row, "background_id")].insert(set.cell(row, "condition"));
  CHECK(std::ranges::count(by_background,
                           std::set<std::string>{"hvm", "silhouette", "convex_hull", "outline", "skeleton"},
                           [](const auto& entry) { return entry.second; }) == 2);
}

TEST_CASE("meshes alone give views, and a condition that cannot show one is an error") {
  const Scratch scratch;
  write_file(scratch / "meshes/face/wedge.obj",
             "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n");
  const Inputs inputs{.meshes = scratch / "meshes", .backgrounds = source_path("assets/demo")};
  CHECK(generate(small_plan("meshes", inputs), scratch / "set").stimuli == 2 * 6);
  const Imageset set(scratch / "set");
  CHECK(set.cell(0, "category") == "face");
  CHECK(set.cell(0, "mesh") == "face/wedge.obj");
  CHECK(set.cell(0, "background_id") != set.cell(6, "background_id"));
  verify_rebuild(set.folder(), inputs, builtin_operators());
  check_mentions(
      error_of([&] { generate(small_plan("styles", inputs), scratch / "photos", {"coco_color"}); }),
      {"failed"});
}

}  // namespace stimforge::test
