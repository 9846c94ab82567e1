#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace stimforge::test {

struct ToyOptions {
  std::vector<std::string> categories = {"bear", "dog", "zebra"};
  /// Photos of each category. The recipe selects two.
  int per_category = 3;
  /// Photos with nothing in them.
  int donors = 8;
  /// Each photo's coco_url is this and its file name, 1.png and up.
  std::string address = {};
  int views = 1;
  std::string conditions = "full = []\nswapped = ['swap donor=incongruent']\nplain = ['fill region=context']";
};

/// A scratch folder with small photos, their COCO file and a recipe.
class ToyStudy : public Scratch {
 public:
  explicit ToyStudy(const ToyOptions& options = {});

  /// Runs generate or select, from the folder `images` into the folder `out`.
  [[nodiscard]] Outcome run(const std::string& command, const std::string& out, const Words& flags = {},
                            const std::string& images = "photos") const;
  /// Generates a set, which must succeed, and returns its folder.
  Path generate(const std::string& out, const Words& flags = {}) const;
};

/// The SHA-256 of every file under a folder, by relative path. An absent folder has none.
std::map<std::string, std::string> hash_tree(const Path& folder);

}  // namespace stimforge::test
