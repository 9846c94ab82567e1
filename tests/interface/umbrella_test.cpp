// What docs/cpp.md shows, with nothing but the public interface.
#include "../../lib/stimforge.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

double number_in(const analysis::Results& results, const std::string& name) {
  const auto field = std::ranges::find(results.summary, name, &analysis::Field::name);
  REQUIRE(field != results.summary.end());
  return std::get<double>(field->value);
}

TEST_CASE("the public interface makes, reads, exports, measures, decodes and audits a set") {
  const Scratch scratch;
  for (int i = 0; i < 12; ++i) {
    const cv::Mat image = textured_image({48, 48}, 1, i) / 2 + 120 * (i % 2);
    write_file(scratch / fmt::format("photos/{}/{}.png", i % 2 == 0 ? "dark" : "light", i),
               encode_png(image));
  }
  const std::string text =
      "select.per_category = 6\nframe.size = 48\nconditions = { full = [], soft = ['blur'] }";
  const Recipe recipe = parse_recipe(TomlSection::parse(text, "my recipe"), builtin_operators());
  const Inputs inputs{.images = scratch / "photos"};
  const Path folder = scratch / "set";
  CHECK(generate(make_plan(recipe, inputs), folder).stimuli == 24);
  CHECK(verify(folder, inputs, builtin_operators()).is_rebuilt);
  const Imageset set(folder);
  CHECK(set.load(1).image.size() == cv::Size(48, 48));

  export_set(folder, scratch / "export", {.format = "brainscore"});
  CHECK_FALSE(std::filesystem::is_empty(scratch / "export"));
  CHECK(analysis::low_level_features(set).rows() == 24);
  const analysis::Results decoded =
      analysis::analyze_features({.features = analysis::pixel_features(set),
                                  .labels = set.manifest(),
                                  .decoder = {.kind = analysis::DecoderKind::ridge}});
  CHECK(number_in(decoded, "accuracy") == 1);
  CHECK_FALSE(analysis::analyze_set(folder).tables.empty());
}

TEST_CASE("the public interface analyses trials that are in memory") {
  std::string text = "observer,stimulus_id,target,distractor,choice\n";
  for (int i = 0; i < 64; ++i)
    text += fmt::format("o,s{},{},{},{}\n", i % 8, i % 2, 1 - i % 2, i < 16 ? 1 - i % 2 : i % 2);
  CHECK(number_in(analysis::analyze_trials({.tables = {Table::parse(text, "trials")}}), "accuracy") == 0.75);
}

}  // namespace
}  // namespace stimforge::test
