#pragma once

#include "imageset/sets.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/imageset/verify.hpp"
#include "stimforge/io/image.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {

/// Four images of the user's own, and three scenes, so that one donor is used twice.
struct OwnImages {
  Scratch scratch;
  Path own = scratch / "own";
  Path out = scratch / "set";
  Inputs plain{.images = own};
  Inputs with_scenes{.images = own, .backgrounds = scratch / "scenes"};
  /// The recipe's first lines, and its last.
  std::string top;
  std::string steps = "full = []\nswapped = ['swap']";
  std::string notes;
  Progress progress{.note = [this](const std::string& note) { notes += note + '\n'; }};

  OwnImages() {
    for (int seed = 0; const std::string name : {"bear/a", "bear/b", "dog/c", "dog/d"}) {
      write_file(own / (name + ".png"), encode_png(textured_image({48, 48}, 3, ++seed)));
      write_file(own / (name + ".mask.png"), encode_png(blob_mask({48, 48})));
    }
    for (int seed = 10; seed < 13; ++seed)
      write_file(scratch / fmt::format("scenes/{}.png", seed), encode_png(textured_image({48, 48}, 3, seed)));
  }

  GenerateSummary run(const Inputs& inputs, const Path& folder,
                      const std::vector<std::string>& conditions = {}, Shard shard = {}) const {
    const Recipe recipe = recipe_of(
        top + "[select]\nper_category = 'all'\n[frame]\nsize = 48\ncrop = 'whole'\n[conditions]\n" + steps);
    return generate(make_plan(recipe, inputs), folder, conditions, progress, shard);
  }

  void remove_image(const std::string& name) const {
    for (const char* ending : {".png", ".mask.png"}) std::filesystem::remove(own / (name + ending));
  }

  /// An earlier selection that differs is kept beside the new one.
  void check_is_as_new(const Inputs& inputs, const std::vector<std::string>& conditions = {},
                       bool has_other_selection = true) const {
    run(inputs, scratch / "new", conditions);
    CHECK(std::filesystem::remove(out / "selection.1.csv") == has_other_selection);
    CHECK(contents_of(out) == contents_of(scratch / "new"));
  }

  void check_refused(const Inputs& inputs, const std::vector<std::string>& conditions = {},
                     std::initializer_list<std::string_view> phrases = {"other sources",
                                                                        "--selection"}) const {
    const auto before = contents_of(out);
    check_mentions(error_of([&] { run(inputs, out, conditions); }), phrases);
    CHECK(contents_of(out) == before);
  }
};

}  // namespace stimforge::test
