// format_1/ is a set as format version 1 wrote it. Every later release must open it, so never regenerate it.
#include "imageset/sets.hpp"
#include "stimforge/dataset/selection_table.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/imageset/verify.hpp"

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

}  // namespace stimforge::test
