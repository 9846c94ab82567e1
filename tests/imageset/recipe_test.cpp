#include "imageset/sets.hpp"

namespace stimforge::test {

TEST_CASE("a recipe's mistakes give the file, the line and the nearest name") {
  const auto error = [](const std::string& text) { return error_of([&] { recipe_of(text); }); };
  const std::string conditions = "\n[conditions]\nfull = []\n";
  check_mentions(error("sead = 1" + conditions), {"recipe.toml, line 1", "did you mean 'seed'"});
  check_mentions(error("[frame]\nsize = 64\ndegres = 4" + conditions), {"line 3", "did you mean 'degrees'"});
  check_mentions(error("[frame]\ncrop = 'centre'" + conditions), {"line 2", "did you mean 'center'"});
  check_mentions(error("[frame]\nsize = 100000" + conditions), {"line 2", "limit"});
  check_mentions(error("[select]\nper_category = 0" + conditions), {"line 2", "per_category"});
  check_mentions(error("[conditions]\na = [\n'blur',\n'blur sgima=1px']"),
                 {"line 4", "did you mean 'sigma'"});
  check_mentions(error("[condition]\na = []"), {"line 1", "did you mean 'conditions'"});
  check_mentions(error("[conditions]\na_b = []\naB = []"), {"line 3", "share their file names"});
  check_mentions(error("[conditions]\na = ['blur sigma={1,2px']"), {"line 2", "braces"});
  check_mentions(error("seed = 1\nseed = 2"), {"line 2"});
  check_mentions(error("format_version = 99" + conditions), {"later release"});
  check_mentions(error(conditions + "blur_0.5 = ['blur']"), {"line 4", "quotes", "\"blur_0.5\""});
  check_mentions(error(conditions + "art = { foldr = 'x' }"), {"did you mean 'folder'"});
  check_mentions(error(conditions + "seed = 3"), {"line 4", "at the top"});
  check_mentions(error(conditions + "size = 64"), {"line 4", "under [frame]"});
  check_mentions(error(conditions + "odd = ['false_color']"), {"line 4", "false_color needs a colour image"});
  CHECK(error(conditions + "odd = ['false_color']\n[set]\nconditions = ['full']").empty());
  check_mentions(error("seed = 1"), {"no [conditions]"});
  const std::string ten = "'fill level={0,1,2,3,4,5,6,7,8,9}',";
  check_mentions(error("[conditions]\na = [" + ten + ten + ten + ten + ten + ten + ten + ten + ten + "]"),
                 {"over 10000"});
}

TEST_CASE("sweeps make every combination, in the file's order, with distinct ids") {
  const Recipe recipe = recipe_of(
      "[conditions]\nz = []\ngraded = ['blur sigma={0.1, 1.5,15}deg region={object,context}']\na = []");
  std::vector<std::string> codes(recipe.conditions.size());
  std::ranges::transform(recipe.conditions, codes.begin(), &Condition::code);
  CHECK(codes == std::vector<std::string>{"Z", "Graded0p1Object", "Graded0p1Context", "Graded1p5Object",
                                          "Graded1p5Context", "Graded15Object", "Graded15Context", "A"});
  CHECK(recipe.conditions[4].name == "graded_1.5_context");
  check_mentions(to_string(recipe.conditions[4].chain[0]), {"region=context", "sigma=1.5deg"});
  CHECK(recipe.find_conditions({"a", "graded"}).size() == 7);
}

TEST_CASE("a resolved recipe reads back as itself") {
  std::vector<std::string> texts = {
      "[select]\ncategories = ['Bär \"x\"']\nper_category = 'all'\n[frame]\nsize = '64x48'\n"
      "[conditions]\n'a b' = ['blur sigma={1,2}px stream=s']\nart = { folder = 'x', pad = 255 }"};
  for (const auto& entry : builtin_recipes()) texts.emplace_back(entry.second);
  for (const std::string& text : texts) {
    const std::string resolved = resolved_toml(recipe_of(text));
    CHECK(resolved_toml(recipe_of(resolved)) == resolved);
  }
}

}  // namespace stimforge::test
