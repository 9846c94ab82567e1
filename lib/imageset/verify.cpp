#include "stimforge/imageset/verify.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/selection_table.hpp"
#include "stimforge/imageset/earlier_work.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/runner.hpp"
#include "stimforge/imageset/set_folder.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

class Faults {
 public:
  explicit Faults(const Progress& progress) : progress_(progress) {}
  void add(const std::string& message) {
    progress_.note(message);
    ++count_;
  }
  void finish(const Path& folder, std::size_t others = 0) const {
    if (count_ + others > 0) fail("{} failed verification; faults: {}", folder.string(), count_ + others);
  }

 private:
  const Progress& progress_;
  std::size_t count_ = 0;
};

/// A spreadsheet may have respelt a number.
bool same_cell(const std::string& a, const std::string& b) {
  return trim(a) == trim(b) || (parse_number(a) && parse_number(a) == parse_number(b));
}

}  // namespace

void verify_files(const Imageset& set, const Progress& progress) {
  Faults faults(progress);
  const Table& manifest = set.manifest();
  const auto cell = [&](std::size_t row, std::string_view column) {
    return manifest.cell(row, manifest.column(column));
  };
  // Names and hashes, as views of the manifest, since a set can have millions.
  std::vector<std::pair<std::string_view, std::string_view>> files;
  std::unordered_set<std::string_view> ids;
  for (std::size_t row = 0; row < set.size(); ++row) {
    if (!ids.insert(cell(row, "stimulus_id")).second)
      faults.add(manifest.where(row) + ": the stimulus is listed twice");
    files.emplace_back(cell(row, "filename"), cell(row, "sha256"));
    if (!cell(row, "mask").empty()) files.emplace_back(cell(row, "mask"), cell(row, "mask_sha256"));
  }
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  std::vector<char> is_intact(files.size());
  for_each_index(files.size(), [&](std::size_t i) {
    is_intact[i] = has_file(set.folder(), std::string(files[i].first), std::string(files[i].second));
  });

  std::unordered_set<std::string> listed;
  for (std::size_t i = 0; i < files.size(); ++i) {
    listed.insert(Path(files[i].first).lexically_normal());
    if (is_intact[i] != 0) continue;
    const Path path = set.folder() / files[i].first;
    faults.add(path.string() + (stays_inside(files[i].first) && fs::exists(path)
                                    ? " differs from its listed hash"
                                    : " is missing from the set"));
  }
  for (const char* name : {"images", "masks"}) {
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(set.folder() / name, absent)) {
      if (entry.path().extension() == ".png" && !listed.contains(name / entry.path().filename()))
        faults.add(entry.path().string() + " is not in the manifest");
    }
  }
  std::map<std::string, std::string> categories;
  for (const SelectionRow& row : read_selection(set.folder() / set_files::selection)) {
    if (row.veto == SelectionRow::Veto::none) categories[row.source_id] = row.category;
  }
  for (std::size_t row = 0; row < set.size(); ++row) {
    if (categories[set.cell(row, "source_id")] == set.cell(row, "category")) continue;
    faults.add(set.manifest().where(row) +
               ": its source is vetoed or absent in the selection, or has another category there");
  }
  faults.finish(set.folder());
}

bool gives_sources(const Inputs& inputs) {
  return inputs.download || !inputs.annotations.empty() || !inputs.images.empty() || !inputs.meshes.empty() ||
         !inputs.backgrounds.empty();
}

void verify_rebuild(const Imageset& set, Inputs inputs, const Registry& registry, const Progress& progress) {
  inputs.selection = set.folder() / set_files::selection;
  const Plan plan = make_plan(load_recipe(set.folder() / set_files::recipe, registry), inputs);
  const auto conditions = plan.recipe.find_conditions(read_set_record(set.folder()).conditions);
  std::map<std::string, std::size_t> unseen;
  for (std::size_t row = 0; row < set.size(); ++row) unseen[set.cell(row, "stimulus_id")] = row;

  Faults faults(progress);
  const auto compare = [&](const ItemResult& result) {
    for (const ManifestRow& rebuilt : result.rows) {
      const std::string& id = rebuilt.at("stimulus_id");
      const auto listed = unseen.extract(id);
      if (!listed) {
        faults.add(id + " is not in the manifest");
        continue;
      }
      std::vector<std::string> differing;
      for (const auto& [column, value] : rebuilt) {
        if (!same_cell(set.cell(listed.mapped(), column), value)) differing.push_back(column);
      }
      if (!differing.empty())
        faults.add(fmt::format("{} is rebuilt with another {}", id, join(differing, ", ")));
    }
  };
  const auto rebuild = [](StimulusMaker& maker, const Condition& condition, ItemResult& result) {
    result.rows.push_back(maker.make(condition).row);
  };
  const std::size_t failures =
      run_items(plan, SetTargets(plan, conditions, progress), conditions, rebuild, compare, progress);
  if (failures == 0) {
    for (const auto& [id, row] : unseen) faults.add(id + " is not made by the set's recipe and selection");
  }
  faults.finish(set.folder(), failures);
}

}  // namespace stimforge
