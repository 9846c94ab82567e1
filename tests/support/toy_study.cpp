#include "support/toy_study.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/sha256.hpp"
#include "stimforge/io/toml_section.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {

ToyStudy::ToyStudy(const ToyOptions& options) {
  std::vector<std::string> images;
  std::vector<std::string> annotations;
  std::vector<std::string> categories;
  const int count = static_cast<int>(options.categories.size());
  for (int id = 1; id <= count * options.per_category + options.donors; ++id) {
    write_file(*this / fmt::format("photos/{}.png", id), encode_png(textured_image({64, 64}, 3, id)));
    images.push_back(fmt::format(
        R"({{"id": {0}, "file_name": "{0}.png", "width": 64, "height": 64, "coco_url": "{1}{0}.png"}})", id,
        options.address));
    if (id > count * options.per_category) continue;
    annotations.push_back(fmt::format(
        R"({{"id": {0}, "image_id": {0}, "category_id": {1}, "segmentation": [[10,12, {2},16, 44,50, 14,{2}]]}})",
        id, (id - 1) % count, 36 + id % 16));
    if (id <= count)
      categories.push_back(
          fmt::format(R"({{"id": {}, "name": {}}})", id - 1, toml_quote(options.categories[id - 1])));
  }
  write_file(*this / "instances.json",
             fmt::format(R"({{"images": [{}], "annotations": [{}], "categories": [{}]}})",
                         join(images, ",\n"), join(annotations, ",\n"), join(categories, ",\n")));
  write_file(*this / "toy.toml",
             fmt::format("views = {}\n[select]\nper_category = 2\n[frame]\nsize = 64\n[conditions]\n{}\n",
                         options.views, options.conditions));
}

Outcome ToyStudy::run(const std::string& command, const std::string& out, const Words& flags,
                      const std::string& images) const {
  Words arguments = {command,    *this / "toy.toml", "--annotations", *this / "instances.json",
                     "--images", *this / images,     "--out",         *this / out};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return run_stimforge(arguments);
}

Path ToyStudy::generate(const std::string& out, const Words& flags) const {
  if (const Outcome outcome = run("generate", out, flags); outcome.status != 0) throw Error(outcome.err);
  return *this / out;
}

std::map<std::string, std::string> hash_tree(const Path& folder) {
  std::map<std::string, std::string> hashes;
  std::error_code absent;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, absent)) {
    if (entry.is_regular_file())
      hashes[entry.path().lexically_relative(folder).generic_string()] = sha256(read_file(entry));
  }
  return hashes;
}

}  // namespace stimforge::test
