#include "stimforge/dataset/folder.hpp"

#include "stimforge/core/text.hpp"
#include "stimforge/dataset/mask_names.hpp"
#include "stimforge/dataset/name_pattern.hpp"
#include "stimforge/io/image.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

/// "image=mask" for each image, then "-mask" for each that is unused.
std::string paired(const std::string& files) {
  const PairedFiles pairs = pair_masks(split(files, ' '));
  std::vector<std::string> words;
  words.reserve(pairs.images.size());
  for (std::size_t i = 0; i < pairs.images.size(); ++i)
    words.push_back(pairs.images[i] + (pairs.masks[i].empty() ? "" : "=" + pairs.masks[i]));
  for (const std::string& mask : pairs.unused) words.push_back("-" + mask);
  return join(words, " ");
}

struct Folder {
  Scratch own;
  std::string notes;

  void add(const std::string& names) const {
    for (const std::string& name : split(names, ' ')) write_file(own / name, encode_png(blob_mask({24, 24})));
  }
  /// The category of each image.
  std::string read(const std::string& pattern = {}) {
    notes.clear();
    const Dataset dataset =
        read_image_folder(own.path(), {.note = [&](const std::string& note) { notes += note; }}, pattern);
    std::vector<std::string> categories;
    categories.reserve(dataset.instances.size());
    for (const Instance& instance : dataset.instances)
      categories.push_back(dataset.categories[instance.category]);
    return join(categories, " ");
  }
};

}  // namespace

TEST_CASE("names alone say which files are masks, and whose") {
  CHECK(paired("a.jpg a_mask.tif b.jpg b-MASK.png") == "a.jpg=a_mask.tif b.jpg=b-MASK.png");
  CHECK(paired("c.jpg c_mask.bmp c_mask.png gone_mask.png") == "c.jpg=c_mask.png -c_mask.bmp -gone_mask.png");
  CHECK(paired("gas_mask.jpg mask.jpg a.png a_mask.jpg") == "gas_mask.jpg mask.jpg a.png=a_mask.jpg");
  CHECK(paired("x/a.jpg x/masks/a.png x/masks/b.png") == "x/a.jpg=x/masks/a.png -x/masks/b.png");
  CHECK(paired("images/x/a.jpg masks/x/a.png") == "images/x/a.jpg=masks/x/a.png");
  CHECK(paired("hats/a.png masks/a.png") == "hats/a.png masks/a.png");
  CHECK(paired("mask.png x/a.jpg y/mask.pgm y/b.jpg y/c.jpg y/c.mask.png") ==
        "x/a.jpg=mask.png y/b.jpg=y/mask.pgm y/c.jpg=y/c.mask.png");
  CHECK(paired("x/mask.png y/a.jpg") == "y/a.jpg -x/mask.png");
}

TEST_CASE("a name pattern finds the category") {
  const auto category = [](const char* pattern, const char* file) {
    return NamePattern(pattern).category_of(file).value_or("none");
  };
  CHECK(category("{category}-*", "sub/ball-2-b.jpg") == "ball");
  CHECK(category("{category}-#", "teddy-bear-12.jpg") == "teddy-bear");
  CHECK(category("{category}#.jpg", "ball12.jpg") == "ball");
  CHECK(category("*_{category}", "s1_v2_dog.png") == "dog");
  CHECK(category("#{category}", "001a.png") == "a");
  CHECK(category("?{category}?", "ébäré.png") == "bär");
  CHECK(category("*/{category}/*", "train/dog/1.png") == "dog");
  CHECK(category("*", "a/b.png") == sole_category);
  CHECK(category("{category}_*", "ball.jpg") == "none");
  CHECK(category("*a*a*a*a*a*a*a*a*a*a*b", (std::string(200, 'a') + ".png").c_str()) == "none");
  for (const char* wrong : {"{class}_*", "{category}_{category}", "{category}*"})
    check_mentions(error_of([&] { category(wrong, "a"); }), {wrong});
}

TEST_CASE_FIXTURE(Folder, "a flat folder is one category, or is split by a pattern") {
  add("ball-1.png box-1.png box-2.png logo.png");
  CHECK(read() == "image image image image");
  check_mentions(notes, {"--name-pattern"});
  CHECK(read("{category}-*") == "ball box box");
  check_mentions(notes, {"logo.png", "not matching"});
  check_mentions(error_of([&] { read("{category}_*"); }), {"matches none", "ball-1.png"});
}

TEST_CASE_FIXTURE(Folder, "each file that is left out of a folder is named") {
  SKIP_ON_WINDOWS("an ordinary user cannot make links there");
  add("dog/a.png dog/.b.png dog/c.psd .DS_Store dog/._a.png dog/Thumbs.db");
  std::filesystem::create_symlink("gone", own / "dog/d.png");
  add("out/images/a.png out/recipe.toml out/selection.csv");
  CHECK(read() == "dog");
  check_mentions(notes, {".b.png", "c.psd", "d.png", "out/"});
  for (const char* litter : {"DS_Store", "._a", "Thumbs", "recipe.toml", "more"})
    CHECK(notes.find(litter) == std::string::npos);
}

TEST_CASE_FIXTURE(Folder,
                  "one mask serves a whole folder, and a picture that looks like a mask is a picture") {
  add("faces/mask.png faces/silhouette.png");
  write_file(own / "faces/f.jpg", encode_png(textured_image({24, 24}, 3, 1)));
  CHECK(read() == "faces faces");
  check_mentions(notes, {"Used as masks", "mask.png"});
  const Dataset dataset = read_image_folder(own.path());
  for (const Instance& instance : dataset.instances)
    CHECK(dataset.outline(instance).runs == RunMask::from_pixels(blob_mask({24, 24})).runs);
}

}  // namespace stimforge::test
